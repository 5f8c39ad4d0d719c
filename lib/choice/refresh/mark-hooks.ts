import * as load from '../moves/load.ts';
import { type Moves, save } from '../moves/move.ts';
import { birthOf } from '../state/flow.ts';

/** Sets or clears `hookFailed`, unless the id has been erased or used again since its hooks were read. */
export function* markHooks(bornAtMs: number | undefined, hasFailed: boolean): Moves<void> {
  const flow = yield* load.record();
  if (flow.erased || birthOf(flow) !== bornAtMs || Boolean(flow.hookFailed) === hasFailed) return;
  yield* save({ ...flow, hookFailed: hasFailed || undefined });
}
