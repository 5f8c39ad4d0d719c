import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Runs a bundle in a thread of its own, and gives the first message that it posts. */
export async function runInThread<Result>(script: string, workerData: object): Promise<Result> {
  // Nearly all that a seed allocates dies with it, so a roomy young generation saves most collections.
  const resourceLimits = { maxYoungGenerationSizeMb: 192 };
  const thread = new Worker(script, { eval: true, execArgv: [], workerData, resourceLimits });
  try {
    return (await once(thread, 'message'))[0];
  } finally {
    await thread.terminate();
  }
}
