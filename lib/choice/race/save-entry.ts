import * as load from '../moves/load.ts';
import { type Moves, save } from '../moves/move.ts';
import { type Entry, isOpen } from '../state/items.ts';
import { RENEWAL_MS } from '../state/retention.ts';
import { isShortPathOpen } from './short-path.ts';

/**
 * Every entry is saved here, after the record is ready for it. The record must exist and outlast the entry. And
 * before a final verdict is stored, the short path is closed, or a repeat of that event could win by it.
 */
export function* saveEntry(entry: Entry): Moves<Entry> {
  const flow = yield* load.record();
  const { receivedAtMs } = entry.event;
  if (!flow.round && receivedAtMs >= (flow.renewedAtMs ?? -Infinity) + RENEWAL_MS)
    yield* save({ ...flow, bornAtMs: entry.bornAtMs, renewedAtMs: receivedAtMs, hasHistory: true });
  if (!isOpen(entry) && isShortPathOpen(flow)) yield* save({ ...flow, hasHistory: true });
  return yield* save(entry);
}
