import { CANCEL, TIMEOUT } from '../choice/state/plan.ts';
import type { HistoryEntry } from '../choice/views/history.ts';
import type { RoundStory } from '../client/rounds.ts';
import { msBetween, span, utc } from '../client/wording/time.ts';
import { meaningOf } from '../client/wording/verdicts.ts';

export function explain(entry: HistoryEntry, round: RoundStory): string {
  return explainVerdict(entry, round) + (entry.ending ? ' It still stopped the flow from repeating.' : '');
}

function explainVerdict(entry: HistoryEntry, round: RoundStory): string {
  switch (entry.verdict) {
    case 'won':
      return explainWin(entry, round);
    case 'counted':
      return 'It counted, and its channel needed more responses.';
    case 'lost':
      return entry.reason === 'already-answered' ? decidedNothing(entry) : explainLoss(entry, round);
    case 'expired':
      return explainExpiry(entry, round);
    case 'pending':
      return 'It is held for a round that is not armed yet.';
    case 'unmatched':
      return decidedNothing(entry);
  }
}

function explainWin({ channel, skipped, receivedAt, decidedAt }: HistoryEntry, round: RoundStory): string {
  const { armedAt = receivedAt, deadline = receivedAt } = round;
  if (skipped) return `The timer was skipped ${gap(deadline, receivedAt)} the deadline.`;
  if (channel === TIMEOUT) {
    return `The deadline passed. The timeout was written ${span(msBetween(deadline, decidedAt ?? deadline))} later.`;
  }
  return `It came ${gap(armedAt, receivedAt)} the round was armed, and ${gap(deadline, receivedAt)} the deadline.`;
}

function explainLoss({ receivedAt, winner: name }: HistoryEntry, { winner }: RoundStory): string {
  const rival = name === CANCEL ? 'the cancel' : `“${name}”`;
  if (winner?.channel !== name) return `It was told that ${rival} had won.`;
  return receivedAt >= winner.receivedAt
    ? `It came ${gap(winner.receivedAt, receivedAt)} ${rival} had won.`
    : `It came ${gap(winner.receivedAt, receivedAt)} ${rival}, which ranks higher or was written first.`;
}

function explainExpiry(entry: HistoryEntry, round: RoundStory): string {
  const { receivedAt } = entry;
  const { winner, deadline, deadlineMovedAt } = round;
  if (!deadline) return decidedNothing(entry);
  const moved = deadlineMovedAt ? ` That deadline was set by a move at ${utc(deadlineMovedAt)}.` : '';
  const came = `It came ${gap(deadline, receivedAt)} the deadline of ${utc(deadline)}`;
  if (!entry.winner) return `${came}, while the round had no winner yet.${moved}`;
  if (winner?.channel !== TIMEOUT) return 'It was told that the timeout had won.';
  if (winner.skipped) {
    return receivedAt >= winner.receivedAt
      ? `${came}, and the timer had been skipped ${span(msBetween(winner.receivedAt, receivedAt))} earlier.`
      : `${came}, but was handled after the timer was skipped.`;
  }
  return receivedAt >= deadline
    ? `${came}.${moved}`
    : `${came}, but was handled after the timeout was written.${moved}`;
}

function decidedNothing(entry: HistoryEntry): string {
  return `It decided nothing: ${meaningOf(entry)}.`;
}

function gap(mark: string, time: string): string {
  const gapMs = msBetween(mark, time);
  return `${span(gapMs)} ${gapMs < 0 ? 'before' : 'after'}`;
}
