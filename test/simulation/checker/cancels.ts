import { askOf, isRepeat, opensAtMs, seriesOf } from './arrival.ts';
import { isArmedCancelled, isFinal, lastEntries, type Rule } from './story.ts';

/** A cancel is for the flow. Once it has its verdict, the flow neither waits on for it nor repeats. */
export const cancelsEndFlows: Rule = (story, broken) => {
  for (const entry of lastEntries(story).values()) {
    const ask = entry.channel === 'cancel' && isFinal(entry) ? askOf(story, entry) : undefined;
    if (!ask) continue;
    const own = [...story.rounds.values()].findLast(
      (round) =>
        opensAtMs(round) <= ask.receivedAtMs &&
        (round.armed.place < ask.place || round.number <= entry.round),
    );
    const last =
      own && seriesOf(story, own.number).findLast((round) => round === own || !isArmedCancelled(round));
    if (!last) continue;
    const isTimely = ask.receivedAtMs < last.last.round.deadlineMs;
    if (last.armed.place > entry.place) broken(`The flow went on to round ${last.number} after ${ask.id}.`);
    else if (isTimely && (last.decided?.place ?? Infinity) > entry.place)
      broken(`${ask.id} did not follow the flow into round ${last.number}.`);
  }
};

/** A cancel that was told to wait wins the chain's next round at once, if there is one. No other wins a round so. */
export const cancelsCutChainsShort: Rule = (story, broken) => {
  const { all, rounds } = story;
  for (const { eventId, channel, verdict, round } of all.entry) {
    if (channel !== 'cancel' || verdict !== 'pending' || !isRepeat(story, round + 1)) continue;
    if (rounds.get(round + 1)?.armed.round.winner?.eventId !== eventId)
      broken(`${eventId} was lost between rounds ${round} and ${round + 1}.`);
  }
  for (const { number } of [...rounds.values()].filter(isArmedCancelled)) {
    const before = rounds.get(number - 1);
    if (!before?.rules.isChain || !before.last.round.ending || !isRepeat(story, number))
      broken(`Round ${number} was cancelled as it was armed, though no cancel was pending.`);
  }
};
