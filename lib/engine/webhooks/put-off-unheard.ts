import { goneChannels, isGone } from '../../choice/definition/deployed.ts';
import { couldCount, putOff } from '../../choice/race/screen.ts';
import { type FlowRef, refOf } from '../../choice/state/flow.ts';
import type { Channel, Plan } from '../../choice/state/plan.ts';
import { loadRecord } from '../load-record.ts';
import type { Engine } from '../ports.ts';
import type { FlowIndex } from '../search/flow-index.ts';
import { listFlows } from '../search/list-flows.ts';

// Anyone can send a delivery that nothing verifies, so the search that it sets off is small and rare.
const FLOWS_PER_CHOICE = 25;
const SEARCH_EVERY_MS = 60_000;

interface Search {
  readonly atMs: number;
  /** A flow that waits for a gone channel, by that channel's endpoint. */
  readonly found: Promise<ReadonlyMap<string | undefined, FlowRef>>;
}

const searches = new WeakMap<FlowIndex, Search>();

/** Refuses a delivery for now if this flow waits for a channel whose webhook is gone, and which it may be meant for. */
export async function putOffIfAwaited(
  engine: Engine,
  ref: FlowRef,
  mayBeMeant: (plan: Plan) => readonly Channel[],
): Promise<undefined> {
  const flow = await loadRecord(engine.store, ref);
  const deployed = engine.catalog.get(flow.choice);
  const meant = couldCount(flow.round) ? mayBeMeant(flow.round.plan) : [];
  const gone = meant.filter((channel) => isGone('webhook', channel, deployed));
  if (gone.length === 0) return undefined;
  const { refusal, notices } = putOff(flow, gone);
  for (const notice of notices) engine.report(notice);
  throw refusal;
}

export function putOffIfAwaitedAt(engine: Engine, endpoint: string, flow: FlowRef): Promise<undefined> {
  return putOffIfAwaited(engine, flow, ({ channels }) =>
    channels.filter((each) => each.endpoint === endpoint),
  );
}

/** The same for a delivery that no deployed channel can verify, and whose flow is therefore unknown. */
export async function putOffIfAnyAwaits(
  engine: Engine,
  index: FlowIndex,
  endpoint: string,
): Promise<undefined> {
  const nowMs = engine.clock.nowMs();
  const last = searches.get(index);
  const search =
    last && nowMs - last.atMs < SEARCH_EVERY_MS ? last : { atMs: nowMs, found: searchNewest(engine, index) };
  searches.set(index, search);
  const flow = (await search.found).get(endpoint);
  return flow && putOffIfAwaitedAt(engine, endpoint, flow);
}

async function searchNewest(engine: Engine, index: FlowIndex): Search['found'] {
  const found = new Map<string | undefined, FlowRef>();
  const reader = { readOnMs: 0, bytesOf: () => 0, onUnreadable: () => {} };
  for (const [choice, deployed] of engine.catalog) {
    const query = { choice, status: 'waiting', order: 'newest', limit: FLOWS_PER_CHOICE } as const;
    for (const flow of (await listFlows(engine, index, query, reader)).items)
      for (const { endpoint } of goneChannels(flow.round.plan, deployed)) found.set(endpoint, refOf(flow));
  }
  return found;
}
