import type { ActionView, FlowView } from '../choice/views/flow-view.ts';
import type { HistoryEntry } from '../choice/views/history.ts';
import type { HookView } from '../choice/views/step-view.ts';
import type { Client } from './client-types.ts';

/** The record tells these of the present round, and the winner's entry of an earlier one. */
type Facts = Pick<
  HistoryEntry,
  'armedAt' | 'deadline' | 'completedAt' | 'input' | 'outcome' | 'steps' | 'recipients'
>;

/** One round as the API tells it. Round 0 holds the events from before the start. */
export interface RoundStory extends Facts {
  readonly number: number;
  /** Oldest first, the winner among them. */
  readonly entries: readonly HistoryEntry[];
  readonly winner?: HistoryEntry;
  readonly hooks: readonly HookView[];
  readonly actions: readonly ActionView[];
  readonly deadlineMovedAt?: string;
  readonly closing?: true;
}

export interface Past {
  /** Newest first. */
  readonly rounds: readonly RoundStory[];
  /** The history is longer than what was read of it. */
  readonly isCut: boolean;
}

export async function readRounds(client: Client, flow: FlowView, limit: number): Promise<Past> {
  const history = (await client.history(flow.id, { order: 'newest', limit })).reverse();
  // The record was read first, so the history may know of a decision that the rest of the page does not.
  const others = history.filter(({ round, verdict }) => verdict !== 'won' || (round ?? 0) < flow.round);
  const entries = [...presentWinner(flow), ...others];
  const numbers = new Set([
    flow.round,
    ...[...entries, ...(flow.hooks ?? [])].map(({ round }) => round ?? 0),
  ]);
  const rounds = [...numbers].sort((a, b) => b - a).map((number) => storyOf(flow, number, entries));
  return { rounds, isCut: history.length >= limit };
}

/** How many earlier rounds the history does not tell: it was cut, it lags, or retention has taken them. */
export function untoldRounds({ round }: FlowView, { rounds }: Past): number {
  return round - 1 - rounds.filter(({ number, winner }) => winner && number < round).length;
}

function storyOf(flow: FlowView, number: number, all: readonly HistoryEntry[]): RoundStory {
  const own = <Part extends { readonly round: number | null }>(parts: readonly Part[] = []): Part[] =>
    parts.filter(({ round }) => (round ?? 0) === number);
  const [entries, hooks, actions] = [own(all), own(flow.hooks), own(flow.actions)];
  const winner = entries.find(({ verdict }) => verdict === 'won');
  const deadlineMovedAt = actions.findLast(({ action }) => action === 'deadline')?.at;
  const facts =
    number === flow.round
      ? { ...flow, armedAt: flow.armedAt ?? flow.startedAt }
      : { ...winner, deadlineMovedAt };
  return { ...facts, number, entries, winner, hooks, actions };
}

function presentWinner({ winner, round }: FlowView): HistoryEntry[] {
  return winner ? [{ ...winner, verdict: 'won', winner: winner.channel, round }] : [];
}
