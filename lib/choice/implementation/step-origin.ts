import type { Choice } from '../definition/choice-definition.ts';
import type { MailSource } from '../state/bounce.ts';
import type { Hook } from '../state/items.ts';

/** The key of what a context holds for our own ready steps. Registered, since a program may hold two copies of this package. */
export const ORIGIN = Symbol.for('deferred-choice.origin');

/** What a mail needs for its bounce to come back to this deployment. */
export interface MailSettings {
  /** The deployment's rule takes only bounces that carry it. */
  readonly mark: string;
  /** Each granted identity, with the configuration set that its mail is sent through. */
  readonly senders: readonly (readonly [identity: string, configurationSet: string])[];
}

/** What a step is run for. A user's step knows this by where it is written; a ready one must be told. */
export interface StepOrigin {
  readonly choice: Choice | undefined;
  readonly cause: Hook['cause'] | 'branch';
  readonly source: MailSource;
  /** Absent where nothing listens for bounces. */
  readonly mailSettings?: MailSettings;
  /** The id that the flow's page shows. */
  reference(): Promise<string | undefined>;
}
