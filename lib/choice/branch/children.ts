import * as load from '../moves/load.ts';
import { type Moves, save } from '../moves/move.ts';
import { failureOf, retry } from '../state/branch.ts';
import type { FlowRecord } from '../state/flow.ts';
import { type ChildRun, type FailedRun, fail, type StepRun, succeed } from '../state/step-run.ts';

/** A parent that is retried retries its failed child too. False if there is no such flow. */
export function* retryChild(): Moves<boolean> {
  const child = yield* load.record();
  if (!child.round) return false;
  if (child.round.status === 'failed') yield* save({ ...child, round: retry(child.round) });
  return true;
}

/** The step's state, given its child's. It is the same run if nothing changes. */
export function afterChild(run: ChildRun | FailedRun, child: FlowRecord, nowMs: number): StepRun {
  const { id, round } = child;
  const outcome = round?.status === 'completed' ? round.outcome : undefined;
  if (run.status === 'failed')
    return outcome === undefined || run.childOutcome ? run : { ...run, childId: id, childOutcome: outcome };
  if (outcome !== undefined) return succeed(run, { id, outcome });
  if (round && round.status !== 'failed') return run;
  const cause = round ? `failed: ${failureOf(round).error}` : 'no longer exists.';
  return fail(run, { error: `The child flow ${child.choice}/${id} ${cause}` }, undefined, nowMs);
}
