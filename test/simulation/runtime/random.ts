/** A seeded generator (sfc32), the only source of chance in a run. */
export class Random {
  readonly #state: Int32Array;

  constructor(seed: number) {
    this.#state = Int32Array.of(0x9e3779b9, seed / 2 ** 32, seed, 1);
    // Neighbouring seeds begin alike.
    for (let turn = 0; turn < 16; turn++) this.fraction();
  }

  fraction(): number {
    const state = this.#state as unknown as [number, number, number, number];
    const third = state[2];
    const next = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = third + (third << 3);
    state[2] = ((third << 21) | (third >>> 11)) + next;
    return (next >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** A whole number, both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  /** From 1 to `high`, with each order of magnitude as likely as the next. */
  anyScale(high: number): number {
    return this.between(1, Math.max(1, high >> this.between(0, 31 - Math.clz32(high))));
  }

  pick<Element>(list: readonly Element[]): Element {
    return list[this.between(0, list.length - 1)] as Element;
  }

  shuffled<Element>(list: readonly Element[]): Element[] {
    const result: Element[] = [];
    for (const element of list) result.splice(this.between(0, result.length), 0, element);
    return result;
  }

  hex(bytes: number): string {
    let text = '';
    while (text.length < 2 * bytes) text += this.between(0x1000000, 0x1ffffff).toString(16).slice(1);
    return text.slice(0, 2 * bytes);
  }
}
