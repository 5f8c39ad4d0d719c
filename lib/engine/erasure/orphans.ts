import { type FlowRecord, refOf } from '../../choice/state/flow.ts';
import { belongsTo, type Item, type SideItem } from '../../choice/state/items.ts';
import type { SweepJob } from '../../choice/state/job.ts';

/**
 * Finds the ids that have items of a record that is gone. A scan gives one id's items together, so only those
 * are held. If it ever did not, the sweep would find nothing to remove.
 */
export class Orphans {
  readonly #sweeps: SweepJob[] = [];
  #record: FlowRecord | undefined;
  #beside: SideItem[] = [];

  see(item: Item): void {
    const seen = this.#record ?? this.#beside[0];
    if (seen && (seen.choice !== item.choice || seen.id !== item.id)) this.#judge();
    if (item.kind === 'flow') this.#record = item;
    else if (!this.#beside.some(({ bornAtMs }) => bornAtMs === item.bornAtMs)) this.#beside.push(item);
  }

  sweeps(): readonly SweepJob[] {
    this.#judge();
    return this.#sweeps;
  }

  #judge(): void {
    const record = this.#record;
    const orphan = this.#beside.find((item) => !record || !belongsTo(record, item));
    if (orphan) this.#sweeps.push({ ...refOf(orphan), kind: 'sweep' });
    this.#record = undefined;
    this.#beside = [];
  }
}
