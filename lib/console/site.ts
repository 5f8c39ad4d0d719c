import type { ConnectOptions } from '../client/transport.ts';
import type { CaughtEmail } from '../local/caught-email.ts';
import type { LocalSlack } from '../local/local-slack.ts';
import type { Basis } from './forms/basis.ts';
import type { Notice } from './notices.ts';
import type { Recent } from './recent.ts';
import type { Summaries } from './summary.ts';

/** What one request to the console works with. The maps outlast it. */
export interface Site {
  readonly connection: ConnectOptions;
  readonly nowMs: number;
  /** By the address that shows each, which holds a random key. So no URL can make a page claim a verdict. */
  readonly notices: Recent<Notice>;
  /** By event id, so that what was typed can be shown again while the API is down. */
  readonly bases: Recent<Basis>;
  readonly summaries: Summaries;
  /** In local mode alone. */
  readonly emails?: readonly CaughtEmail[];
  readonly slack?: Pick<LocalSlack, 'messages' | 'press'>;
}
