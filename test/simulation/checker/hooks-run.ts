import { askOf } from './arrival.ts';
import { endOf } from './branch-runs.ts';
import type { Fact, FactOf } from './history.ts';
import { type Counting, countings } from './quorums.ts';
import { lackedItsSchema, releasesFor } from './releases.ts';
import {
  isMiss,
  isStranded,
  isUsersChannel,
  lastEntries,
  REDELIVERY_MS,
  type Rule,
  type Story,
  wasRemovedUnhelped,
} from './story.ts';

/** A hook that has not begun in that time never does. The operator's commands take up to a minute. */
function wasHelpedTooLate({ history, facts }: Story, dueAtMs: number): boolean {
  return isStranded(facts) && history.restedAtMs + 60_000 >= dueAtMs + REDELIVERY_MS;
}

/** Whether retention took the flow while it, or this hook alone, awaited an operator. */
function wasSweptUnhelped(story: Story, step: string | undefined, round: number): boolean {
  const isLost = story.all.stranded.some((hook) => hook.step === step && hook.round === round);
  return wasRemovedUnhelped(story) || (story.isRemoved && isLost);
}

export const hooksRun: Rule = (story, broken) => {
  const { history, all, rounds } = story;
  const runs = all.began.filter(({ isHook }) => isHook);
  const done = runs.filter((run) => endOf(story, run)?.how === 'returned');

  for (const { number, rules, armed } of rounds.values()) {
    // A repair starts only what the present round needs.
    const isPastRepair = armed.unrelayed && rounds.has(number + 1);
    const isOwn = ({ step, round }: FactOf<'began'>): boolean => step === rules.onArmed && round === number;
    const hasLapsed =
      (wasHelpedTooLate(story, armed.round.armedAtMs) && !runs.some(isOwn)) ||
      wasSweptUnhelped(story, rules.onArmed, number);
    if (rules.onArmed && !isPastRepair && !hasLapsed && !done.some(isOwn))
      broken(`${rules.onArmed} never ran for round ${number}.`);
  }

  const entries = lastEntries(story);
  for (const { eventId, reason, via } of runs) {
    const entry = entries.get(eventId ?? '');
    if (eventId && !(entry && isMiss(entry))) broken(`${eventId} was taken for a miss.`);
    else if (entry && (entry.reason !== reason || entry.via !== via))
      broken(`A hook was misinformed about ${eventId}.`);
  }
  for (const entry of entries.values()) {
    const ask = isMiss(entry) && isUsersChannel(entry.channel) ? askOf(story, entry) : undefined;
    if (!ask || !releasesFor(story, ask, entry.atMs).every((each) => each?.onMissed)) continue;
    // The hook's code relies on the schema, as the steps do.
    if (lackedItsSchema(story, ask, entry)) continue;
    const isOwn = ({ eventId }: FactOf<'began'>): boolean => eventId === entry.eventId;
    const hasLapsed = wasHelpedTooLate(story, entry.receivedAtMs) && !runs.some(isOwn);
    // A missed event outlasts its flow, unless the next use of the id stores an event in its place.
    const isReplaced = (fact: Fact): boolean =>
      fact.is === 'entry' && fact.eventId === entry.eventId && fact.atMs > entry.atMs;
    if (wasRemovedUnhelped(story) && history.flows.get(story.flow)?.some(isReplaced)) continue;
    if (!hasLapsed && !done.some(isOwn)) broken(`No hook ran for the missed ${entry.eventId}.`);
  }
};

/** `onCounted` runs under one key for each response that counts, the deciding one too, and for no other. */
export const responsesAreConfirmed: Rule = (story, broken) => {
  const runs = story.all.began.filter(({ response }) => response);
  const owed = countings(story).filter(({ write }) => write.round.rules.onCounted);
  const isFor = (run: FactOf<'began'>, { response, write, event }: Counting): boolean =>
    run.round === write.round.number &&
    run.atMs >= write.atMs &&
    run.recipient === write.round.panel?.recipients.find(({ seat }) => seat === response.seat)?.name &&
    run.response?.channel === response.channel &&
    run.response.receivedAtMs === response.receivedAtMs &&
    run.response.note === event?.note;

  for (const run of runs)
    if (!owed.some((counting) => isFor(run, counting)))
      broken(`${run.step} ran for an answer that had not counted in round ${run.round}.`);
  for (const counting of owed) {
    const { eventId, receivedAtMs } = counting.response;
    const own = runs.filter((run) => isFor(run, counting));
    if (new Set(own.map(({ key }) => key)).size > 1) broken(`${eventId} was confirmed under two keys.`);
    const hasLapsed =
      (wasHelpedTooLate(story, receivedAtMs) && own.length === 0) ||
      wasSweptUnhelped(story, counting.write.round.rules.onCounted, counting.write.round.number);
    if (!hasLapsed && !own.some((run) => endOf(story, run)?.how === 'returned'))
      broken(`The response ${eventId} was never confirmed.`);
  }
};
