import { isChannel, TIMEOUT } from '../choice/state/plan.ts';
import type { Past, RoundStory } from '../client/rounds.ts';
import { msBetween } from '../client/wording/time.ts';

/** Each count is of decided rounds, as on the dashboard. */
export interface Metrics {
  readonly decided: number;
  readonly activations: readonly { readonly channel: string; readonly count: number }[];
  /** Absent if no event has won. */
  readonly wait?: { readonly medianMs: number; readonly p90Ms: number };
  readonly timeouts: number;
  readonly dualActivations: number;
  /** Flows whose history was not read to its end. */
  readonly cutFlows: number;
}

export function metricsOf(channels: readonly string[], pasts: readonly Past[]): Metrics {
  const decided = pasts.flatMap(({ rounds }) =>
    rounds.flatMap((round) => (round.winner ? [{ ...round, winner: round.winner }] : [])),
  );
  const winners = decided.map(({ winner }) => winner.channel);
  const wonBy = (channel: string): number => winners.filter((winner) => winner === channel).length;
  // An event that was held came before its round, and made it wait for no time.
  const waitsMs = decided
    .filter(({ winner }) => isChannel(winner.channel))
    .map(({ winner, armedAt = winner.receivedAt }) => Math.max(0, msBetween(armedAt, winner.receivedAt)))
    .sort((a, b) => a - b);
  const percentileMs = (share: number): number => waitsMs[Math.ceil(share * waitsMs.length) - 1] ?? 0;
  return {
    decided: decided.length,
    // An old round may have been won on a channel that the choice no longer has.
    activations: [...new Set([...channels, ...winners])].map((channel) => ({
      channel,
      count: wonBy(channel),
    })),
    wait: waitsMs.length > 0 ? { medianMs: percentileMs(0.5), p90Ms: percentileMs(0.9) } : undefined,
    timeouts: wonBy(TIMEOUT),
    dualActivations: decided.filter(hasTwoWinners).length,
    cutFlows: pasts.filter(({ isCut }) => isCut).length,
  };
}

/** Each loser's entry keeps the winner that it was told of, so a decision that changed leaves two names. */
export function hasTwoWinners({ entries }: RoundStory): boolean {
  // An event that came late to a closing round was told of no winner.
  const losers = entries.filter(({ verdict, winner }) => winner && ['lost', 'expired'].includes(verdict));
  const [won, ...alsoWon] = entries.filter(({ verdict }) => verdict === 'won');
  return won !== undefined && (alsoWon.length > 0 || losers.some(({ winner }) => winner !== won.channel));
}
