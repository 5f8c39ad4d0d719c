import type { Choice } from '../definition/choice-definition.ts';
import type { Lease, Retries, StepRun } from '../state/step-run.ts';

/** One invocation of the steps function: its job, and what it can do. */
export interface Invocation<Job> {
  readonly job: Job;
  /** Serves every attempt that it makes. */
  readonly lease: Lease;
  readonly deployed: Choice | undefined;
  /** The run that it last took, and what became of it. */
  readonly ended?: { readonly index?: number; readonly was: StepRun; readonly is: StepRun };
  retriesOf(step: string): Retries;
  /** Whether the step's whole time limit is left. */
  hasTimeFor(step: string, nowMs: number): boolean;
}

/** Whether the stored run is still the one that the invocation took. Each attempt is leased once. */
export function isSameRun(stored: StepRun, taken: StepRun): boolean {
  return stored.status === taken.status && stored.attempts === taken.attempts;
}
