import { jobsFor } from '../choice/outbox/jobs.ts';
import { repairJobsFor } from '../choice/outbox/repair-jobs.ts';
import type { Pointer } from '../choice/search/pointers.ts';
import { refOf } from '../choice/state/flow.ts';
import type { Item } from '../choice/state/items.ts';
import type { Job } from '../choice/state/job.ts';
import { hookKey, keyOfItem } from '../choice/state/keys.ts';
import { chunksOf } from '../input/chunks.ts';
import { Orphans } from './erasure/orphans.ts';
import type { Dispatcher } from './ports.ts';

export interface RepairProgress {
  readonly items: number;
  readonly jobs: number;
}

const JOBS_AT_ONCE = 16;

/**
 * Starts every job that the stored items need, and has today's tags and retention applied to them.
 * It is safe at any time, since any job may run twice.
 */
export async function repair(
  pages: AsyncIterable<readonly (Item | Pointer)[]>,
  dispatcher: Pick<Dispatcher, 'start'>,
  onProgress: (progress: RepairProgress) => void = () => {},
): Promise<RepairProgress> {
  const progress = { items: 0, jobs: 0 };
  const startAll = async (jobs: readonly Job[]): Promise<void> => {
    for (const some of chunksOf(jobs, JOBS_AT_ONCE))
      await Promise.all(some.map((job) => dispatcher.start(job)));
    progress.jobs += jobs.length;
    onProgress({ ...progress });
  };

  // Once a hook has an item, that says what it needs, and a hook that failed for good stays so.
  const hookJobs = new Map<string, readonly Job[]>();
  const orphans = new Orphans();
  for await (const items of pages) {
    const jobs: Job[] = [];
    for (const item of items) {
      jobs.push(...repairJobsFor(item));
      if (item.kind === 'pointer') continue;
      jobs.push({ ...refOf(item), kind: 'refresh', item: keyOfItem(item) });
      orphans.see(item);
      const ownKey = item.kind === 'hook' ? hookKey(item, item.hook) : undefined;
      if (ownKey) hookJobs.set(ownKey, []);
      for (const job of jobsFor(item)) {
        const key = job.kind === 'hook' ? hookKey(job, job.hook) : undefined;
        if (!key) jobs.push(job);
        else if (key === ownKey || !hookJobs.has(key)) hookJobs.set(key, [job]);
      }
    }
    progress.items += items.length;
    await startAll(jobs);
  }
  await startAll([...hookJobs.values(), orphans.sweeps()].flat());
  return progress;
}
