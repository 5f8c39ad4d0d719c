import { Known } from '../choice/moves/known.ts';
import { retag } from '../choice/search/retag.ts';
import type { RefreshJob } from '../choice/state/job.ts';
import { drive } from './drive.ts';
import type { Engine } from './ports.ts';

/** The expiry comes last, since a save would count the retention from now. */
export async function refresh(engine: Engine, job: RefreshJob): Promise<void> {
  const definition = engine.catalog.get(job.choice)?.definition;
  if (definition && job.item.kind === 'flow')
    await drive(engine, 'worker', new Known(job), () => retag(definition));
  await engine.store.applyRetention(job, job.item);
}
