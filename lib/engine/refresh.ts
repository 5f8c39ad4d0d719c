import { Known } from '../choice/moves/known.ts';
import { retag } from '../choice/refresh/retag.ts';
import type { RefreshJob } from '../choice/state/job.ts';
import { drive } from './drive.ts';
import type { Engine } from './ports.ts';
import { syncHookMark } from './search/sync-hook-mark.ts';

/** The expiry comes last, since a save would count the retention from now. */
export async function refresh(engine: Engine, job: RefreshJob): Promise<void> {
  const definition = engine.catalog.get(job.choice)?.definition;
  const known = new Known(job);
  if (definition && job.item.kind === 'flow') await drive(engine, 'worker', known, () => retag(definition));
  // Retention may have removed the failed hook of a missed event.
  if (known.record.hookFailed) await syncHookMark(engine, job);
  await engine.store.applyRetention(job, job.item);
}
