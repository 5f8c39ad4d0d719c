import { isRepeat } from './arrival.ts';
import type { NextRound, Round } from './history.ts';
import { responsesIn } from './panel.ts';
import { LONGEST_INVOCATION_MS, releasesDuring } from './releases.ts';
import { isUsersChannel, type Placed, pairs, type RoundStory, type Rule, type Story } from './story.ts';

const SHORTEST_WAIT_MS = 1000;

/** The function may be asked more than once, and any of its answers may be the one that is kept. */
function answersBy({ all }: Story, { number }: RoundStory, byPlace: number): Placed<'chose'>[] {
  return all.chose.filter(({ round, place }) => round === number && place < byPlace);
}

/** What the function asked for with this round's input. Nothing unless the round follows a chain's by itself. */
export function askedFor(story: Story, { number, armed }: RoundStory): NextRound[] | undefined {
  const before = story.rounds.get(number - 1);
  if (!before?.rules.isChain || !isRepeat(story, number)) return undefined;
  return answersBy(story, before, armed.place).flatMap(({ gave, outcome }) =>
    typeof gave === 'object' &&
    outcome === armed.round.previousOutcome &&
    (gave.level ?? before.last.round.level) === armed.round.level
      ? gave
      : [],
  );
}

/** A chain goes on, ends or fails only as its function says. So one that is cut short cannot keep a round's outcome. */
export const chainsFollowTheirFunction: Rule = (story, broken) => {
  const { all, rounds } = story;
  for (const chose of all.chose) {
    const { rules, decided } = rounds.get(chose.round) ?? {};
    if (!rules?.isChain || !decided || decided.place > chose.place || chose.channel === 'cancel')
      broken(`The function was asked out of turn about round ${chose.round}.`);
    else if (!isTrueOf(decided.round, chose))
      broken(`The function was misinformed about round ${chose.round}.`);
  }
  for (const round of rounds.values()) {
    const { number, rules, armed, winner, writes } = round;
    const asked = askedFor(story, round);
    if (asked ? asked.length === 0 : armed.round.level !== rounds.get(number - 1)?.last.round.level)
      broken(`Nobody asked for round ${number} with that input.`);
    if (!rules.isChain || winner?.channel === 'cancel') continue;

    const end = writes.find((write) => write.round.status === 'completed');
    const isLastWord = ({ gave, outcome }: Placed<'chose'>): boolean =>
      gave === 'end' && outcome === end?.round.outcome;
    if (end && !answersBy(story, round, end.place).some(isLastWord))
      broken(`The chain ended as ${end.round.outcome}, though its function had not ended it.`);

    for (const [was, is] of pairs(writes)) {
      if (was.round.isUnarmed || !is.round.isUnarmed) continue;
      if (!mayFail(story, round, is)) broken(`The chain failed after round ${number}, for no reason.`);
      if (all.began.some((run) => !run.isHook && run.round === number && run.sinceMs > is.atMs))
        broken(`A step of round ${number} ran again, though only the function had failed.`);
    }
  }
};

function isTrueOf(round: Round, { channel, level, responses }: Placed<'chose'>): boolean {
  const counted = round.panel ? responsesIn(round).length : Number(isUsersChannel(channel));
  return channel === round.winner?.channel && level === round.level && responses === counted;
}

function mayFail(story: Story, round: RoundStory, { place, atMs }: Placed<'record'>): boolean {
  // No round is armed before the last one's decision, whatever the clocks say.
  const armedByMs = Math.max(atMs + story.history.skewMs, round.last.round.decidedAtMs ?? 0);
  const isRefused = ({ gave }: Placed<'chose'>): boolean =>
    typeof gave === 'object'
      ? (gave.deadlineMs ?? Infinity) < armedByMs + SHORTEST_WAIT_MS
      : gave === 'nonsense';
  return (
    answersBy(story, round, place).some(isRefused) ||
    releasesDuring(story, atMs - LONGEST_INVOCATION_MS - 10_000, atMs).some((each) => !each?.rules.isChain)
  );
}
