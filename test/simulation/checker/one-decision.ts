import { isSameEvent, mayGoOn, pairs, type Rule } from './story.ts';

export const oneDecision: Rule = ({ all, rounds }, broken) => {
  for (const [{ round: was }, { round: is }] of pairs(all.record)) {
    if (!was) continue;
    if (is?.number === was.number) {
      if (was.winner && !isSameEvent(was.winner, is.winner))
        broken(`The winner of round ${was.number} changed.`);
      if (was.status === 'completed' && is.status !== 'completed')
        broken(`Round ${was.number} was reopened.`);
    } else if (is?.number !== was.number + 1 || !was.winner || !was.rules.repeat) {
      broken(`Round ${was.number} gave way to round ${is?.number}, which may not follow it.`);
    } else if (was.status !== 'completed' && !mayGoOn(was.rules, was.winner.channel)) {
      broken(`The flow went on by itself after the ${was.winner.channel} of round ${was.number}.`);
    }
  }
  for (const { isHook, step, round, channel, eventId, place } of all.began) {
    const { winner, decided } = rounds.get(round) ?? {};
    const isWinners =
      decided && decided.place < place && winner?.channel === channel && winner?.eventId === eventId;
    if (!isHook && !isWinners)
      broken(`The step ${step} ran for ${channel}, which had not won round ${round}.`);
  }
  if (all.logged.some(({ event }) => event === 'dual-activation')) broken('A dual activation was counted.');
};
