import { reviveHook } from '../choice/branch/advance-hook.ts';
import { Known } from '../choice/moves/known.ts';
import type { FlowRef } from '../choice/state/flow.ts';
import type { HookRun } from '../choice/state/items.ts';
import { chunksOf } from '../input/chunks.ts';
import { drive } from './drive.ts';
import { loadHooks } from './load-hooks.ts';
import { loadRecord } from './load-record.ts';
import type { Context } from './ports.ts';

const AT_ONCE = 25;

export async function failedHooks(context: Context, ref: FlowRef): Promise<HookRun[]> {
  const flow = await loadRecord(context.store, ref);
  const hooks = flow.round ? await loadHooks(context, flow, { maxTroubled: Infinity }) : [];
  return hooks.filter(({ run }) => run.status === 'failed');
}

export async function reviveHooks(
  context: Context,
  hooks: readonly HookRun[],
  failedBeforeMs: number,
): Promise<void> {
  const revive = (hook: HookRun): Promise<unknown> =>
    drive(context, 'worker', new Known(hook, hook), () => reviveHook(hook, failedBeforeMs));
  for (const some of chunksOf(hooks, AT_ONCE)) await Promise.all(some.map(revive));
}
