import { keysInUse } from '../../choice/search/pointers.ts';
import type { PointersJob } from '../../choice/state/job.ts';
import { loadRecord } from '../load-record.ts';
import type { Context } from '../ports.ts';

/** Two jobs may cross, so each looks at the record again after it has written. Whichever writes last is then right. */
export async function syncPointers({ store }: Context, job: PointersJob): Promise<void> {
  let written: string | undefined;
  for (;;) {
    const inUse = keysInUse(await loadRecord(store, job), job);
    if (inUse.join() === written) return;
    await store.point(job, inUse);
    written = inUse.join();
  }
}
