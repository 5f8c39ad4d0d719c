import { isDeepStrictEqual } from 'node:util';
import { firstReceivedAtMs } from './arrival.ts';
import type { Recipient, Round } from './history.ts';
import { isSamePerson, named, responseOf, senderIn, stateAt } from './panel.ts';
import { countings } from './quorums.ts';
import { type Placed, pairs, type RoundStory, type Rule, type Story } from './story.ts';

/** Whether the list itself gives a cause to refuse this invitation. */
export function cannotInvite(round: Round, { invite, replaces }: Placed<'asked'>): boolean {
  if (!round.panel) return true;
  if (replaces === undefined) return false;
  const [present, leaving] = [named(round, invite), named(round, replaces)];
  return leaving ? !!responseOf(round, leaving) || (!!present && present !== leaving) : !present;
}

/** Only an invitation changes who is asked, and each does just what it says. */
export const invitationsAreKept: Rule = ({ all, rounds }, broken) => {
  for (const { number, writes } of rounds.values()) {
    const seats = new Set<number>();
    for (const [{ round: was }, { round: is, call }] of pairs(writes)) {
      const [before = [], after = []] = [was.panel?.recipients, is.panel?.recipients];
      for (const { seat } of before) seats.add(seat);
      const ask = call ? all.asked.find((each) => each.call === call && each.kind === 'invite') : undefined;
      const left = without(before, after);
      const came = without(after, before);
      if (!ask) {
        if (left.length + came.length > 0) broken(`The recipients of round ${number} changed, uninvited.`);
        continue;
      }
      if (was.winner || ask.receivedAtMs >= was.deadlineMs || cannotInvite(was, ask))
        broken(`${ask.id} was carried out, though round ${number} could not take it.`);
      const leaving = named(was, ask.replaces);
      const isNew = !!leaving || !named(was, ask.invite);
      const isDone =
        isDeepStrictEqual(left, leaving ? [leaving] : []) &&
        came.length === Number(isNew) &&
        came.every(({ name, seat }) => isSamePerson(name, ask.invite) && !seats.has(seat));
      if (!isDone) broken(`${ask.id} did something else to the recipients than it asked for.`);
    }
  }
};

// An invitation and the answer to it may be stamped by different machines.
const INVITATION_SKEW_MS = 1000;

/** Whether AWS had an answer by name before the invitation that last put its sender on the list, by that place. */
export function precedesInvitation(
  { all }: Story,
  round: RoundStory,
  ask: Placed<'asked'>,
  place: number,
): boolean {
  const joined = pairs(round.writes).findLast(
    ([was, is]) => is.place < place && !named(was.round, ask.by) && named(is.round, ask.by),
  );
  const invitation = joined && all.asked.find(({ call }) => call === joined[1].call);
  return (
    ask.via !== 'link' &&
    !!invitation &&
    firstReceivedAtMs(ask) < invitation.receivedAtMs - INVITATION_SKEW_MS
  );
}

export const answersFollowInvitations: Rule = (story, broken) => {
  for (const { ask, write } of countings(story)) {
    const round = story.rounds.get(write.round.number);
    if (ask && round && precedesInvitation(story, round, ask, write.place))
      broken(`${ask.id} was counted, though it came before its sender was invited.`);
  }
};

function without(these: readonly Recipient[], those: readonly Recipient[]): Recipient[] {
  return these.filter((one) => !those.some(({ name, seat }) => name === one.name && seat === one.seat));
}

/** Whether this is the link of a recipient who had been replaced by that place in the history. */
export function isEndedLink({ rounds }: Story, ask: Placed<'asked'>, place: number): boolean {
  const round = ask.seat === undefined ? undefined : stateAt(rounds.get(ask.round ?? 0), place);
  return !!round && !senderIn(round, ask);
}

export const replacedLinksAreDead: Rule = (story, broken) => {
  for (const { ask, answer } of story.exchanges) {
    if (!ask.flaw && answer.refused !== 'no proof' && isEndedLink(story, ask, ask.place))
      broken(`The link of ${ask.id} still opened after its recipient was replaced.`);
  }
  for (const { ask, answer } of story.exchanges.filter(({ ask }) => ask.kind === 'invite')) {
    if (answer.recipients?.some(({ name }) => !isSamePerson(name, ask.invite)))
      broken(`${ask.id} was given the links of another recipient.`);
  }
};
