import type { Cancel } from '../../local-clock.ts';
import type { Background } from '../background.ts';
import { createPump, type Pump } from '../pump.ts';
import type { Expiry, Item } from './dynalite.ts';

/** A table with a time to live. */
export interface ExpiringTable {
  /** Earliest first. */
  expiries(): AsyncIterable<Expiry>;
  /** Tells of each expiry that a write sets from now on. */
  watch(listener: (atMs: number) => void): void;
  /** Leaves an item whose time to live was moved or taken away meanwhile. */
  removeIfExpired(key: Item, nowMs: number): Promise<void>;
}

/** Removes each item as its time to live passes. The expiries stay in the store, and only the next has a timer. */
export function removeExpired(background: Background, table: ExpiringTable): Pump {
  const { clock } = background;
  let nextAtMs = Infinity;
  let cancel: Cancel | undefined;

  function lookAt(atMs: number): void {
    if (atMs >= nextAtMs) return;
    nextAtMs = atMs;
    cancel?.();
    cancel = clock.at(atMs, pump.wake);
  }

  async function look(): Promise<void> {
    nextAtMs = Infinity;
    for await (const { atMs, key } of table.expiries()) {
      if (atMs > clock.nowMs()) return lookAt(atMs);
      await table.removeIfExpired(key, clock.nowMs());
    }
  }

  const pump = createPump(background, 1, () => (nextAtMs <= clock.nowMs() ? [table] : []), look);
  table.watch(lookAt);
  lookAt(clock.nowMs());
  return pump;
}
