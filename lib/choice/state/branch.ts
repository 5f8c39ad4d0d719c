import { type Json, MAX_JSON_BYTES } from '../../input/json.ts';
import { type Branch, branchOf, type Step, stepName } from './plan.ts';
import type { CompletedRound, DecidedRound, UnfinishedRound } from './round.ts';
import { type CompletedRun, NEW_RUN, revive, type StepRun } from './step-run.ts';

export interface CurrentStep {
  readonly index: number;
  /** Absent once no step is left to run. */
  readonly step: Step | undefined;
  readonly run: StepRun;
}

export function winningBranch({ plan, decision }: DecidedRound): Branch {
  const branch = branchOf(plan, decision.channel);
  if (!branch) throw new Error(`The round was won by "${decision.channel}", which is not in its plan.`);
  return branch;
}

/** The first step of the winning branch that has not completed. */
export function currentStep(round: DecidedRound): CurrentStep {
  const done = completedRuns(round);
  const index = done.length;
  const step = done.at(-1)?.outcome === undefined ? winningBranch(round).steps[index] : undefined;
  return { index, step, run: round.runs[index] ?? NEW_RUN };
}

/** Records the current step's new state. The round fails with it. */
export function withRun(round: UnfinishedRound, run: StepRun): UnfinishedRound {
  return {
    ...round,
    runs: [...completedRuns(round), run],
    status: run.status === 'failed' ? 'failed' : 'running',
  };
}

export function complete(round: UnfinishedRound, nowMs: number): CompletedRound {
  const outcome = completedRuns(round).at(-1)?.outcome ?? winningBranch(round).outcome;
  return { ...round, status: 'completed', outcome, completedAtMs: nowMs };
}

/** Takes a failed round up again: at the step that failed, or at arming the next round. */
export function retry(round: UnfinishedRound): UnfinishedRound {
  const { run } = currentStep(round);
  return run.status === 'failed'
    ? withRun(round, revive(run))
    : { ...round, status: 'running', unarmed: undefined, unarmedInFull: undefined };
}

/** Why a round has failed, without any payload. */
export function failureOf(round: UnfinishedRound): { readonly step?: string; readonly error: string } {
  const { step, run } = currentStep(round);
  return step && run.status === 'failed'
    ? { step: stepName(step), error: run.loggable ?? run.error }
    : { error: `The branch is complete, but no round can follow it. ${round.unarmed}` };
}

export function outputsOf(round: DecidedRound): Record<string, Json> {
  const runs = completedRuns(round);
  const steps = winningBranch(round).steps.slice(0, runs.length);
  return Object.fromEntries(steps.map((step, index) => [stepName(step), runs[index]?.output ?? null]));
}

/** A round's outputs share one limit. There is always room for a step that returns nothing. */
export function outputBytesLeft(round: DecidedRound): number {
  const usedBytes = completedRuns(round).reduce(
    (sum, { output }) => sum + Buffer.byteLength(JSON.stringify(output)),
    0,
  );
  return Math.max(MAX_JSON_BYTES - usedBytes, 'null'.length);
}

function completedRuns({ runs }: DecidedRound): CompletedRun[] {
  return runs.filter((run) => run.status === 'completed');
}
