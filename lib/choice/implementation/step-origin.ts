import type { Choice } from '../definition/choice-definition.ts';
import type { Hook } from '../state/items.ts';

/** The key of what a context holds for our own ready steps. Registered, since a program may hold two copies of this package. */
export const ORIGIN = Symbol.for('deferred-choice.origin');

/** What a step is run for. A user's step knows this by where it is written; a ready one must be told. */
export interface StepOrigin {
  readonly choice: Choice | undefined;
  readonly cause: Hook['cause'] | 'branch';
  /** The id that the flow's page shows. */
  reference(): Promise<string | undefined>;
}
