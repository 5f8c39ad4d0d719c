import { readFileSync } from 'node:fs';
import { MUTATIONS } from './mutations.ts';
import type { Failure } from './report.ts';
import { simulate } from './simulate.ts';

// A search stops at its first find, so only a mutation that escapes costs this many.
const MAX_FLOWS = 20_000;

export const KNOWN_SEEDS_FILE = new URL('known-seeds.json', import.meta.url);
export const KNOWN_SEEDS: Readonly<Record<string, number>> = JSON.parse(
  readFileSync(KNOWN_SEEDS_FILE, 'utf8'),
);

/** Looks for a seed on which the mutation's own check finds it, from the one that last did. A stale one costs only time. */
export async function searchFor(name: string): Promise<Failure | undefined> {
  const mutation = MUTATIONS[name];
  const { failures } = await simulate({
    flows: MAX_FLOWS,
    seed: KNOWN_SEEDS[name] ?? 1,
    edit: mutation?.edit,
    only: mutation,
  });
  return failures[0];
}
