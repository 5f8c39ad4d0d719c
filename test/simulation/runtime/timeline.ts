export interface Appointment {
  readonly atMs: number;
  readonly order: number;
  /** Cleared to call it off. */
  action?: () => void;
}

/** The virtual clock: it jumps from one appointment to the next, and one runs at a time. */
export class Timeline {
  nowMs: number;
  readonly #heap: Appointment[] = [];
  #made = 0;

  constructor(nowMs: number) {
    this.nowMs = nowMs;
  }

  after(delayMs: number, action: () => void): Appointment {
    const heap = this.#heap;
    const added = { atMs: this.nowMs + Math.max(0, delayMs), order: this.#made++, action };
    let index = heap.length;
    for (; index > 0 && isBefore(added, heap[(index - 1) >> 1]); index = (index - 1) >> 1) {
      heap[index] = heap[(index - 1) >> 1] as Appointment;
    }
    heap[index] = added;
    return added;
  }

  /** Runs until nothing is left. False if that takes more than `limit` appointments. */
  async run(limit: number): Promise<boolean> {
    for (let left = limit; left > 0; left--) {
      // From inside a promise job, the next tick comes once every promise that can settle has done so.
      await new Promise((resolve) => process.nextTick(resolve));
      let next = this.#take();
      while (next && !next.action) next = this.#take();
      if (!next) return true;
      this.nowMs = next.atMs;
      next.action?.();
    }
    return false;
  }

  #take(): Appointment | undefined {
    const heap = this.#heap;
    const first = heap[0];
    const last = heap.pop();
    if (!last || last === first) return first;
    let index = 0;
    for (let child = 1; child < heap.length; child = 2 * index + 1) {
      if (isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[index] = heap[child] as Appointment;
      index = child;
    }
    heap[index] = last;
    return first;
  }
}

function isBefore(one: Appointment | undefined, other: Appointment | undefined): boolean {
  if (!one || !other) return false;
  return one.atMs === other.atMs ? one.order < other.order : one.atMs < other.atMs;
}
