import type { Count, Rules } from './history.ts';
import type { RoundStory, Story } from './story.ts';

/** All that one invocation of the timer was told of the two queues, in order. */
export type Look = readonly Count[];

export function graceOf({ graceMs = 15 * 60_000 }: Rules): number {
  return graceMs;
}

/** A twentieth of the wait after the deadline, from 2 to 30 seconds, unless the grace is shorter. */
export function firstLookAtMs({ rules, last }: RoundStory): number {
  const { armedAtMs, deadlineMs } = last.round;
  return (
    deadlineMs + Math.max(2000, Math.min(Math.floor((deadlineMs - armedAtMs) / 20), 30_000, graceOf(rules)))
  );
}

/** The looks that the round's timeout may have gone by. */
export function looksFor({ history, all }: Story, round: RoundStory): Look[] {
  const fromMs = firstLookAtMs(round) - history.skewMs;
  const toMs = round.decided?.atMs ?? Infinity;
  return all.woke
    .map((woke) =>
      history.counts.filter(({ call, atMs }) => call === woke.call && fromMs <= atMs && atMs <= toMs),
    )
    .filter((look) => look.length > 0);
}

export function isEmpty({ visible, inFlight }: Count): boolean {
  return visible + inFlight === 0;
}

/** Whether it shows neither a backlog nor a retry. */
export function isHealthy(count: Count): boolean {
  return count.queue === 'retries' ? isEmpty(count) : count.visible <= count.inFlight;
}

/** Whether the event queue passed this test, and the retry queue was empty after that. */
export function shows(look: Look, passes: (count: Count) => boolean): boolean {
  const first = look.findIndex((count) => count.queue === 'events' && passes(count));
  return first >= 0 && look.slice(first).some((count) => count.queue === 'retries' && isEmpty(count));
}
