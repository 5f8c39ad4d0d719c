import { CANCEL, TIMEOUT } from '../state/plan.ts';
import type { Round } from '../state/round.ts';
import { takesAnswers } from '../state/timing.ts';

/** What the holder of a link can be told of its round. */
export type LinkState =
  | { readonly is: 'open'; readonly untilMs: number }
  | { readonly is: 'answered'; readonly channel: string; readonly atMs: number }
  | { readonly is: 'expired' | 'withdrawn'; readonly atMs: number };

export function linkState(round: Round, nowMs: number): LinkState {
  // The deadline decides, whether or not the timer has fired.
  if (round.status === 'waiting') {
    return takesAnswers(round, nowMs) || round.candidate
      ? { is: 'open', untilMs: round.deadlineMs }
      : { is: 'expired', atMs: round.deadlineMs };
  }
  const { channel, event } = round.decision;
  const atMs = event?.receivedAtMs ?? round.deadlineMs;
  if (channel === TIMEOUT) return { is: 'expired', atMs };
  return channel === CANCEL ? { is: 'withdrawn', atMs } : { is: 'answered', channel, atMs };
}
