import type { Json } from '../../input/json.ts';

// The life of one step, in a branch or as a hook.

export interface Retries {
  readonly attempts: number;
  readonly backoffMs: number;
}

export const DEFAULT_RETRIES: Retries = { attempts: 6, backoffMs: 1000 };
const MAX_BACKOFF_MS = 15 * 60_000;
export const MAX_ERROR_LENGTH = 1000;
// For the record's size. The log has them all.
const MAX_FAILURES_KEPT = 25;

export interface Lease {
  readonly token: string;
  readonly untilMs: number;
}

export interface Failure {
  readonly error: string;
  /** Stands for the error in logs, where that may quote a payload. */
  readonly loggable?: string;
}

interface Tried {
  readonly attempts: number;
  /** The attempts made before an operator's last retry, which no longer count against the limit. */
  readonly forgiven?: number;
  /** When the latest attempts failed, oldest first. */
  readonly failedAtMs?: readonly number[];
  readonly childId?: string;
  /** Of a child that completed while this step stood failed. Retention may remove that child before a retry. */
  readonly childOutcome?: string;
  /** When the first attempt ended that may have started the child without recording it. */
  readonly childInDoubtAtMs?: number;
}

export type PendingRun = Tried &
  Partial<Failure> & { readonly status: 'pending'; readonly retryAtMs?: number };
export type LeasedRun = Tried & Partial<Failure> & { readonly status: 'running'; readonly lease: Lease };
export type ChildRun = Tried & { readonly status: 'waiting'; readonly childId: string };
export type FailedRun = Tried & Failure & { readonly status: 'failed' };
export type CompletedRun = Tried & {
  readonly status: 'completed';
  readonly output: Json;
  /** The step's own, if it ended the branch. */
  readonly outcome?: string;
  /** Of a hook whose reason to run went away between its attempts. */
  readonly skipped?: true;
};

export type StepRun = PendingRun | LeasedRun | ChildRun | FailedRun | CompletedRun;

export const NEW_RUN: PendingRun = { status: 'pending', attempts: 0 };

/** The turn of a job that looks at a child flow, and makes no attempt. */
export const CHILD_TURN = 0;

export const LOST_PROCESS: Failure = { error: 'The process ended before the step did.' };

/** Which attempt a job must be for. A claim does not change it, so the job's message still counts if the process dies. */
export function turnOf({ status, attempts }: StepRun): number {
  if (status === 'waiting') return CHILD_TURN;
  return status === 'pending' ? attempts + 1 : attempts;
}

/** The claim counts the attempt, so a step that kills its process still runs out of them. */
export function claim({ retryAtMs: _retryAtMs, ...run }: PendingRun, lease: Lease): LeasedRun {
  return { ...run, status: 'running', attempts: run.attempts + 1, lease };
}

export function succeed(
  { attempts, failedAtMs, childId }: Tried,
  output: Json,
  outcome?: string,
): CompletedRun {
  return { status: 'completed', attempts, failedAtMs, output, outcome, childId };
}

export function awaitChild({ attempts, failedAtMs }: LeasedRun, childId: string): ChildRun {
  return { status: 'waiting', attempts, failedAtMs, childId };
}

/** Sets the next attempt, if any is left. Without `retries`, none is. */
export function fail(
  { attempts, forgiven, failedAtMs = [], childId, childOutcome, childInDoubtAtMs }: LeasedRun | ChildRun,
  { error, loggable }: Failure,
  retries: Retries | undefined,
  nowMs: number,
): PendingRun | FailedRun {
  const child = { childId, childOutcome, childInDoubtAtMs };
  const tried = {
    attempts,
    forgiven,
    failedAtMs: [...failedAtMs, nowMs].slice(-MAX_FAILURES_KEPT),
    ...child,
  };
  const failure = { error: error.slice(0, MAX_ERROR_LENGTH), loggable };
  const counted = attempts - (forgiven ?? 0);
  if (!retries || counted >= retries.attempts) return { status: 'failed', ...tried, ...failure };
  const pauseMs = Math.min(retries.backoffMs * 2 ** (counted - 1), MAX_BACKOFF_MS);
  return { status: 'pending', ...tried, ...failure, retryAtMs: nowMs + pauseMs };
}

/** Gives a failed step a full set of attempts again. */
export function revive(run: FailedRun): PendingRun {
  return { ...run, status: 'pending', forgiven: run.attempts };
}
