import type { JsonObject } from '../../input/json.ts';
import { pointerJobs } from '../search/pointers.ts';
import { type Flow, type FlowRecord, refOf } from '../state/flow.ts';
import { type Item, isSuperseded } from '../state/items.ts';
import type { Job } from '../state/job.ts';
import { decisionOf, type Round } from '../state/round.ts';
import { CHILD_TURN } from '../state/step-run.ts';
import { winnerView } from '../views/flow-view.ts';
import { responsesOf, responseView } from '../views/panel-view.ts';
import { currentRun, type RoundChange, roundChanges } from './changes.ts';
import { jobsFor, markJob } from './jobs.ts';
import { type Notice, noticesOf } from './notices.ts';

/** All that follows from one write. */
export interface Effects {
  readonly started: readonly Job[];
  /** Timers that are no longer needed. Dropping them only saves money: one that fires does nothing. */
  readonly dropped: readonly Job[];
  readonly notices: readonly Notice[];
  /** The round that waits after the write, which its timer's time depends on. */
  readonly round?: Round;
}

export function effectsOf(replaced: Item | undefined, after: Item): Effects {
  const before = isSuperseded(replaced, after) ? undefined : replaced;
  const was = jobsFor(before);
  const is = jobsFor(after);
  // Whoever claims a step holds a message already, which comes back if the process dies.
  const claimedKind = currentRun(after)?.status === 'running' && (after.kind === 'hook' ? 'hook' : 'step');
  const alongside =
    after.kind === 'flow' ? followUps(before as FlowRecord | undefined, after) : markJobs(before, after);
  return {
    started: [...without(is, was).filter(({ kind }) => kind !== claimedKind), ...alongside],
    // The retry that a claim takes up is due already, and has no schedule.
    dropped: without(was, is).filter(({ dueAtMs, kind }) => dueAtMs !== undefined && kind !== claimedKind),
    notices: noticesOf(before, after),
    round: after.kind === 'flow' && after.round?.status === 'waiting' ? after.round : undefined,
  };
}

/** What follows when retention removes a record. Its children have retentions of their own. */
export function effectsOfExpiry(flow: FlowRecord): Effects {
  return {
    started: [{ ...refOf(flow), kind: 'sweep' }, ...pointerJobs(flow, undefined)],
    dropped: [],
    notices: [],
  };
}

function without(jobs: readonly Job[], others: readonly Job[]): Job[] {
  // Both lists come from `jobsFor`, so equal jobs have equal text.
  const texts = new Set(others.map((job) => JSON.stringify(job)));
  return jobs.filter((job) => !texts.has(JSON.stringify(job)));
}

// Jobs that a change calls for, though the new state alone does not.
function followUps(before: FlowRecord | undefined, flow: FlowRecord): Job[] {
  const jobs: Job[] = pointerJobs(before, flow);
  if (!flow.round) return jobs;
  const changes = roundChanges(before?.round, flow);
  jobs.push(...changes.map((change) => announcement(flow, change)));
  if (flow.parent && changes.some(({ happened }) => happened !== 'decided')) {
    jobs.push({ ...flow.parent, kind: 'step', turn: CHILD_TURN });
  }
  const settled = before ? eventsToSettle(before, flow) : [];
  return [...jobs, ...settled.map(({ eventId }): Job => ({ ...refOf(flow), kind: 'settle', eventId }))];
}

/** The events whose entries have waited for a round to end. */
function eventsToSettle({ round: was, holds = [] }: FlowRecord, { round }: Flow): { eventId: string }[] {
  const hasMovedOn = was?.number !== round.number;
  const hasEnded = was?.status !== 'completed' && (hasMovedOn || round.status === 'completed');
  const cancel = (hasEnded && was?.cancel) || [];
  if (!hasMovedOn) return [cancel].flat();
  const winningId = decisionOf(was)?.event?.eventId;
  const counted = was?.plan.isChain
    ? []
    : was?.panel?.responses.filter(({ eventId }) => eventId !== winningId);
  return [holds, counted ?? [], cancel].flat();
}

function markJobs(before: Item | undefined, after: Item): Job[] {
  const isFailed = (item: Item | undefined): boolean => currentRun(item)?.status === 'failed';
  if (after.kind !== 'hook' || isFailed(before) === isFailed(after)) return [];
  return [markJob(after)];
}

function announcement(flow: Flow, { round, happened, outcome }: RoundChange): Job {
  const closed = happened !== 'decided';
  const detail = {
    ...refOf(flow),
    round: round.number,
    status: closed ? happened : 'running',
    input: round.input,
    winner: winnerView(round),
    ...(round.panel && { responses: responsesOf(round).map((response) => responseView(round, response)) }),
    outcome: outcome ?? null,
    final: happened === 'completed' && round === flow.round,
  } as JsonObject;
  return { ...refOf(flow), kind: 'publish', type: closed ? 'Round Closed' : 'Round Decided', detail };
}
