import { isArmedBefore, opensAtMs } from './arrival.ts';
import { releasesFor } from './releases.ts';
import { branchFor, isUsersChannel, mayGoOn, type Placed, type Rule, type Story } from './story.ts';

export const MAX_HOLDS_PER_CHANNEL = 25;

export interface OwedHold {
  readonly forRound: number;
  readonly untilMs: number;
}

/** The hold that an event was certainly owed, going by all that had happened when it got its verdict. */
export function holdOwedTo(
  story: Story,
  ask: Placed<'asked'>,
  verdict: { place: number; atMs: number },
): OwedHold | undefined {
  const { rounds } = story;
  const { channel = '', receivedAtMs } = ask;
  if (!isUsersChannel(channel) || ask.via === 'link' || ask.firstReceivedAtMs !== undefined) return undefined;
  const before = [...rounds.values()].findLast(
    (round) => round.armed.place < verdict.place && opensAtMs(round) <= receivedAtMs,
  );
  const forRound = (before?.number ?? 0) + 1;
  if (isArmedBefore(story, forRound + 1, verdict.place)) return undefined;

  if (before) {
    const { rules, decided, winner, writes } = before;
    const isInBranch =
      decided && decided.place < ask.place && receivedAtMs >= (decided.round.decidedAtMs ?? 0);
    const isEnding = writes.some(
      ({ round, place }) => (round.ending || round.status === 'completed') && place < verdict.place,
    );
    if (!isInBranch || isEnding || !mayGoOn(rules, winner?.channel ?? '')) return undefined;
  }
  const holders = [
    ...(before ? [before] : releasesFor(story, ask, verdict.atMs)),
    ...(isArmedBefore(story, forRound, verdict.place) ? [rounds.get(forRound)] : []),
  ];
  const holdMs = Math.min(
    ...holders.map((each) => (each && branchFor(each.rules, channel) && each.rules.holdEarlyMs) || 0),
  );
  return holdMs > 0 ? { forRound, untilMs: receivedAtMs + holdMs } : undefined;
}

export function heldOn(channel: string, { holds = [] }: Placed<'record'>): number {
  return holds.filter((hold) => hold.channel === channel).length;
}

/** A record that grows with a storm of events would starve its own branch. */
export const holdsAreBounded: Rule = ({ all }, broken) => {
  const isOverfull = (write: Placed<'record'>): boolean =>
    write.holds?.some(({ channel }) => heldOn(channel, write) > MAX_HOLDS_PER_CHANNEL) ?? false;
  if (all.record.some(isOverfull)) broken(`A channel held more than ${MAX_HOLDS_PER_CHANNEL} events.`);
};
