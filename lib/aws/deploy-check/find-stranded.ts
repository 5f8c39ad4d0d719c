import { choicesAtRisk, type Deploy, lossesOf } from '../../choice/deploys/needs.ts';
import type { Stranded } from '../../choice/deploys/stranded.ts';
import type { FlowRef } from '../../choice/state/flow.ts';
import { loadRecord } from '../../engine/load-record.ts';
import { UnreadableItem } from '../../engine/ports.ts';
import { chunksOf } from '../../input/chunks.ts';
import { DynamoStore } from '../table/dynamo-store.ts';
import type { StoreSettings } from '../table/store-settings.ts';
import { unfinishedFlows } from '../table/unfinished-flows.ts';

export interface Findings {
  readonly stranded: readonly Stranded[];
  /** Why some flows were not looked at. */
  readonly failure?: unknown;
}

const READS_AT_ONCE = 25;
const ENOUGH_TO_NAME = 25;

/** Looks for flows that a deploy would strand, until it has enough to name or the signal is given. */
export async function findStranded(
  settings: StoreSettings,
  deploy: Deploy,
  signal?: AbortSignal,
): Promise<Findings> {
  const store = new DynamoStore(settings);
  const stranded: Stranded[] = [];
  let failure: unknown;
  const judge = async ({ choice, id }: FlowRef): Promise<Stranded[]> => {
    try {
      const losses = lossesOf(await loadRecord(store, { choice, id }), deploy);
      return losses.length > 0 ? [{ choice, id, losses }] : [];
    } catch (error) {
      if (!(error instanceof UnreadableItem)) throw error;
      failure = error;
      return [];
    }
  };
  try {
    for await (const page of candidates(settings, deploy)) {
      signal?.throwIfAborted();
      for (const flows of chunksOf(page, READS_AT_ONCE)) {
        signal?.throwIfAborted();
        stranded.push(...(await Promise.all(flows.map(judge))).flat());
        if (stranded.length >= ENOUGH_TO_NAME) return { stranded };
      }
    }
  } catch (error) {
    failure = error;
  }
  return { stranded, failure };
}

async function* candidates(settings: StoreSettings, deploy: Deploy): AsyncGenerator<readonly FlowRef[]> {
  const unfinished = unfinishedFlows(settings);
  const atRisk = choicesAtRisk(deploy);
  yield* unfinished.of(atRisk);
  if (!deploy.before) yield* unfinished.ofOthersThan([...atRisk, ...(deploy.abandon ?? [])]);
}
