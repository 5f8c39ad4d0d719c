import type { LinkPath } from '../../../lib/engine/open-link.ts';
import type { Request } from '../checker/history.ts';
import type { Route } from './provider.ts';

export type Sendable = Request & {
  readonly path?: LinkPath;
  readonly route?: Route;
  /** How long it takes from AWS to its handler. */
  readonly heldUpMs?: number;
};
