import { setImmediate } from 'node:timers/promises';
import type { Background } from './background.ts';

export interface Mapping {
  /** Starts no further batch. Those that are running finish. */
  pause(): void;
  resume(): void;
}

export interface Pump extends Mapping {
  wake(): void;
  stop(): void;
}

/** When woken, takes batches and delivers them, `concurrency` at a time, until none is left. */
export function createPump<Item>(
  background: Background,
  concurrency: number,
  take: () => readonly Item[],
  deliver: (batch: readonly Item[]) => Promise<void>,
): Pump {
  let state: 'on' | 'paused' | 'stopped' = 'on';
  let waking = false;
  let running = 0;

  function fill(): void {
    while (state === 'on' && running < concurrency) {
      const batch = take();
      if (batch.length === 0) return;
      running++;
      background.run(() =>
        deliver(batch).finally(() => {
          running--;
          wake();
        }),
      );
    }
  }

  function wake(): void {
    if (waking) return;
    waking = true;
    background.run(async () => {
      // What arrives in one turn of the event loop goes into one batch.
      await setImmediate();
      waking = false;
      fill();
    });
  }

  return {
    wake,
    pause(): void {
      if (state === 'on') state = 'paused';
    },
    resume(): void {
      if (state === 'paused') state = 'on';
      wake();
    },
    stop(): void {
      state = 'stopped';
    },
  };
}

export function checkPositive(settings: Readonly<Record<string, number>>): void {
  for (const [name, value] of Object.entries(settings)) {
    if (!Number.isInteger(value) || value < 1) {
      throw new Error(`${name} must be a whole number of at least 1, not ${value}.`);
    }
  }
}
