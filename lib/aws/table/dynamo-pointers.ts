import { BatchWriteItemCommand, type WriteRequest } from '@aws-sdk/client-dynamodb';
import type { PointersJob } from '../../choice/state/job.ts';
import type { Listed, Stretch } from '../../engine/search/flow-index.ts';
import { chunksOf } from '../../input/chunks.ts';
import { listedAt } from './list-keys.ts';
import { encodePointer, keyOfPointer, pointerPartition } from './pointer-format.ts';
import { newestIn, queryPages } from './query-pages.ts';
import type { StoreSettings } from './store-settings.ts';
import { TABLE } from './table-schema.ts';

const WRITES_IN_A_BATCH = 25;
const PAUSE_MS = 100;

export async function writePointers(
  { client, table, clock }: StoreSettings,
  job: PointersJob,
  inUse: readonly string[],
): Promise<void> {
  const { choice, id, startedAtMs, keys } = job;
  let left = keys.map((key): WriteRequest => {
    const pointer = { kind: 'pointer', choice, id, startedAtMs, key } as const;
    return inUse.includes(key)
      ? { PutRequest: { Item: encodePointer(pointer) } }
      : { DeleteRequest: { Key: keyOfPointer(pointer) } };
  });
  for (let pauses = 1; ; pauses++) {
    const batches = chunksOf(left, WRITES_IN_A_BATCH).map((batch) =>
      client.send(new BatchWriteItemCommand({ RequestItems: { [table]: batch } })),
    );
    // A throttled batch gives back what it left undone, and throws if that is all of it.
    left = (await Promise.all(batches)).flatMap(({ UnprocessedItems }) => UnprocessedItems?.[table] ?? []);
    if (left.length === 0) return;
    await clock.sleep(pauses * PAUSE_MS);
  }
}

export async function* readPointers(
  { client, table }: StoreSettings,
  key: string,
  stretch: Stretch,
): AsyncGenerator<Listed> {
  const query = { ...newestIn(table, TABLE, pointerPartition(key), stretch), ConsistentRead: true };
  for await (const items of queryPages(client, query))
    yield* items.map(({ flow, sk }) => listedAt(flow?.S, sk?.S));
}
