import { parentPort, workerData } from 'node:worker_threads';
import { type Ending, runScenario, type Scenario } from './scenario.ts';

export interface Task {
  readonly scenarios: readonly Scenario[];
  /** For each scenario. */
  readonly flows: number;
  readonly seed: number;
}

async function run({ scenarios, flows, seed }: Task): Promise<Ending[][]> {
  const results: Ending[][] = [];
  for (const scenario of scenarios) {
    const endings: Ending[] = [];
    for (let next = seed; endings.length < flows; next++)
      endings.push(...(await runScenario(scenario, next)));
    results.push(endings);
  }
  return results;
}

run(workerData).then((results) => parentPort?.postMessage(results));
