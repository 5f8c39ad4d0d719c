import type { ChoiceView } from '../choice/views/branch-view.ts';
import type { Client } from '../client/client-types.ts';
import { type Past, readRounds } from '../client/rounds.ts';
import type { Counts } from '../engine/search/count-flows.ts';
import { isoTime } from '../input/time.ts';
import { type Metrics, metricsOf } from './metrics.ts';
import type { Recent } from './recent.ts';

/** What a list says of its whole choice, whatever its filters and its page. A part is absent if it cannot be read. */
export interface Summary {
  readonly counts?: Kept<Counts | undefined>;
  readonly rates?: Kept<Rates>;
}

export interface Rates {
  readonly metrics: Metrics;
  /** The metrics cover this many of the newest flows with this status. */
  readonly sample: { readonly size: number; readonly status?: 'completed' };
}

/** The more a value costs to read, the longer it is kept. */
interface Reading<Value> {
  readonly value: Value;
  readonly keptMs: number;
}

export interface Kept<Value> extends Reading<Value> {
  readonly at: string;
}

/** By choice. */
export interface Summaries {
  readonly counts: Recent<Kept<Counts | undefined>>;
  readonly rates: Recent<Kept<Rates>>;
}

type Summarised = Pick<ChoiceView, 'name'> & Partial<ChoiceView>;

const SAMPLE_SIZE = 50;
const ENTRIES_PER_FLOW = 200;
// A new AWS account runs ten functions at once.
const READS_AT_ONCE = 5;
const MAX_KEPT_MS = 300_000;
// Counting a flow reads an index entry, and sampling one takes an API call.
const KEPT_MS_PER_COUNTED_FLOW = 200;
const KEPT_MS_PER_SAMPLED_FLOW = MAX_KEPT_MS / SAMPLE_SIZE;

export async function summaryOf(
  kept: Summaries,
  client: Client,
  choice: Summarised,
  nowMs: number,
): Promise<Summary> {
  const [counts, rates] = await Promise.all([
    keptOrRead(kept.counts, choice.name, nowMs, () => readCounts(client)),
    keptOrRead(kept.rates, choice.name, nowMs, () => readRates(client, choice)),
  ]);
  return { counts, rates };
}

/** Gives the last value, or none, if the read fails: the flows are worth showing without it. */
async function keptOrRead<Value>(
  kept: Recent<Kept<Value>>,
  key: string,
  nowMs: number,
  read: () => Promise<Reading<Value>>,
): Promise<Kept<Value> | undefined> {
  const last = kept.get(key);
  if (last && nowMs < Date.parse(last.at) + Math.min(last.keptMs, MAX_KEPT_MS)) return last;
  const reading = await read().catch(() => undefined);
  if (!reading) return last;
  return kept.set(key, { ...reading, at: isoTime(nowMs) }).get(key);
}

async function readCounts(client: Client): Promise<Reading<Counts | undefined>> {
  const { counts } = await client.list({ limit: 1, expand: 'counts' });
  const flows = Object.values(counts ?? {}).reduce((sum, { count }) => sum + count, 0);
  return { value: counts, keptMs: flows * KEPT_MS_PER_COUNTED_FLOW };
}

async function readRates(client: Client, choice: Summarised): Promise<Reading<Rates>> {
  // The newest flows mostly still wait. One that repeats has decided rounds all the same.
  const status = choice.repeat === false ? 'completed' : undefined;
  const { items } = await client.list({ status, limit: SAMPLE_SIZE });
  const unread = items.filter(({ winner, round }) => winner || round > 1).values();
  const pasts: Past[] = [];
  const readOn = async (): Promise<void> => {
    for (const flow of unread) pasts.push(await readRounds(client, flow, ENTRIES_PER_FLOW));
  };
  await Promise.all(Array.from({ length: READS_AT_ONCE }, readOn));
  const channels = choice.branches?.map(({ channel }) => channel) ?? [];
  return {
    value: { metrics: metricsOf(channels, pasts), sample: { size: items.length, status } },
    keptMs: items.length * KEPT_MS_PER_SAMPLED_FLOW,
  };
}
