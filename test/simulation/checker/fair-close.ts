import { askOf, firstReceivedAtMs, opensAtMs } from './arrival.ts';
import type { Count } from './history.ts';
import { firstLookAtMs, graceOf, isEmpty, isHealthy, type Look, looksFor, shows } from './looks.ts';
import {
  branchFor,
  isFinal,
  lastEntries,
  type Placed,
  type RoundStory,
  type RoundWrite,
  type Rule,
  type Story,
} from './story.ts';

// A message that has failed is in flight on the event queue for this long.
const VISIBILITY_MS = 60_000;

interface Timeout {
  readonly round: RoundStory;
  readonly write: RoundWrite;
  readonly isGraceOver: boolean;
  readonly looks: readonly Look[];
  /** That of the invocation which wrote it. */
  readonly lastLook: Look;
}

function timeoutsIn(story: Story): Timeout[] {
  return [...story.rounds.values()].flatMap((round) => {
    const { decided: write, winner } = round;
    if (!write || winner?.eventId !== undefined) return [];
    const looks = looksFor(story, round);
    const lastLook = looks.find(([count]) => count?.call === write.call) ?? [];
    return { round, write, isGraceOver: hasGraceRunOut(story, round, write), looks, lastLook };
  });
}

function hasGraceRunOut({ history, all }: Story, round: RoundStory, write: RoundWrite): boolean {
  if (graceOf(round.rules) === 0) return true;
  const dueAtMs = firstLookAtMs(round) - history.skewMs;
  // The grace counts from the timer's first look, which is no earlier than its invocation.
  const fromMs = Math.max(dueAtMs, all.woke.find(({ untilMs }) => untilMs >= dueAtMs)?.atMs ?? Infinity);
  return write.atMs >= fromMs + graceOf(round.rules) - 2 * history.skewMs;
}

/** Within its grace, a timeout needs both queues empty, or healthy at two looks that are a visibility apart. */
export const timeoutWaits: Rule = (story, broken) => {
  for (const { round, write, isGraceOver, looks, lastLook } of timeoutsIn(story)) {
    if (write.atMs < firstLookAtMs(round) - story.history.skewMs)
      broken(`Round ${round.number} timed out before a slow request could land.`);
    const byMs = (lastLook.at(-1)?.atMs ?? 0) - VISIBILITY_MS;
    const wasHealthy = looks
      .flat()
      .some((count) => count.queue === 'events' && isHealthy(count) && count.atMs <= byMs);
    if (!isGraceOver && !shows(lastLook, isEmpty) && !(wasHealthy && shows(lastLook, isHealthy)))
      broken(`Round ${round.number} timed out within its grace, before the queues were seen clear.`);
  }
};

/** A grace that runs out is a fault only if the queues are in trouble, or cannot be counted. */
export const spentGraceAlarms: Rule = (story, broken) => {
  const { history, all } = story;
  for (const { round, looks, lastLook } of timeoutsIn(story)) {
    const alarm = all.logged.find((log) => log.event === 'grace-ran-out' && log.round === round.number);
    if (!alarm && graceOf(round.rules) > 0 && !shows(lastLook, isHealthy))
      broken(`The grace of round ${round.number} ran out on a backlog or a retry, without an alarm.`);
    if (alarm && alarm.atMs > history.calmAtMs + VISIBILITY_MS && looks.flat().every(isHealthy))
      broken(`Healthy traffic raised an alarm in round ${round.number}.`);
  }
};

/** An event that came in time loses to the timeout only if the timer could not know of it, and then with an alarm. */
export const timelyEventsAreAwaited: Rule = (story, broken) => {
  for (const timeout of timeoutsIn(story)) {
    const { round, write } = timeout;
    for (const entry of lastEntries(story).values()) {
      const isBeaten =
        entry.verdict === 'expired'
          ? entry.round === round.number
          : entry.reason === 'earlier-round' &&
            entry.round >= round.number &&
            branchFor(round.rules, entry.channel);
      const ask = isBeaten ? askOf(story, entry) : undefined;
      if (!ask || ask.channel === 'timeout' || firstReceivedAtMs(ask) >= write.round.deadlineMs) continue;
      if (entry.verdict !== 'expired' && firstReceivedAtMs(ask) < opensAtMs(round)) continue;
      if (!mayOvertake(story, timeout, ask))
        broken(`${ask.id} came in time, and the timeout of round ${round.number} did not wait for it.`);
      if (!entry.unrelayed && !hasAlarm(story, ask)) broken(`${ask.id} was overtaken without an alarm.`);
    }
  }
};

function mayOvertake(
  { all }: Story,
  { write, isGraceOver, looks, lastLook }: Timeout,
  ask: Placed<'asked'>,
): boolean {
  // It came in time only as a dead letter.
  if (ask.receivedAtMs >= write.round.deadlineMs) return true;
  const read = all.listed.findLast(({ call, place }) => call === write.call && place < write.place) ?? write;
  const stored = all.entry.findLast(({ eventId, place }) => eventId === ask.id && place < read.place);
  if (stored && !isFinal(stored)) return false;
  // No queue shows a request that a handler still has in hand.
  if (isGraceOver || ask.via !== 'queue') return true;

  const letters = [...all.parked, ...all.answered.filter(({ refused }) => refused)];
  if (letters.some(({ call, atMs }) => call === ask.call && atMs <= (lastLook.at(-1)?.atMs ?? 0)))
    return true;
  return (shows(lastLook, isEmpty) ? lastLook : looks.flat()).some((count) => hides(count, ask));
}

/** Whether a count that looked healthy was no sign of this event's trouble. */
function hides(count: Count, { call, atMs }: Placed<'asked'>): boolean {
  if (!isHealthy(count)) return false;
  // A clock that is slow stamped it, and it reached the queue only after the count.
  if (count.queue === 'events' && count.atMs <= atMs) return true;
  // Lambda passed it over while it took at least as many others, which counts cannot tell from healthy traffic.
  if (count.visibleCalls.includes(call)) return true;
  return !!count.hasLagged && count.inFlightCalls.includes(call);
}

/** A verdict is final, so an event that came in time can be ruled late by a copy that was handled first. */
export const lateCopiesAlarm: Rule = (story, broken) => {
  for (const { ask, answer } of story.exchanges) {
    const entry =
      ask.kind === 'event' && !answer.refused
        ? story.all.entry.findLast(({ eventId }) => eventId === ask.id)
        : undefined;
    const round = story.rounds.get(entry?.round ?? 0);
    if (entry?.reason !== 'late' || !round || ask.receivedAtMs >= round.last.round.deadlineMs) continue;
    if (entry.place > answer.place || firstReceivedAtMs(ask) < opensAtMs(round)) continue;
    // It found no flow and was told so, which stores nothing. The copy was then a new event.
    if (answer.reason === 'no-flow' && ask.place < round.armed.place) continue;
    if (!hasAlarm(story, ask)) broken(`${ask.id} came in time, and was ruled late without an alarm.`);
  }
};

function hasAlarm({ all }: Story, ask: Placed<'asked'>): boolean {
  return all.logged.some(({ event, eventId }) => event === 'overtaken' && eventId === ask.id);
}
