import type { DynamoDBBatchResponse, DynamoDBRecord } from 'aws-lambda';
import { RELAY_FILTERS } from '../../../lib/aws/table/table-schema.ts';
import { FUNCTIONS } from '../../../lib/aws/topology.ts';
import type { World } from '../runtime/world.ts';
import type { Write } from './table.ts';

export type StreamReader = (
  records: DynamoDBRecord[],
  onEnd: (response?: DynamoDBBatchResponse) => void,
) => void;

/** One shard of the table's stream: in order, one batch at a time, and again from the first failure. */
export class Shard {
  /** As after an outage that outlasts the stream. It sets off an alarm, and calls for a repair. */
  hasLostRecords = false;
  readonly #records: DynamoDBRecord[] = [];
  readonly #world: World;
  readonly #reader: StreamReader;
  readonly #lossChance: number;
  #position = 0;
  #isBusy = false;

  constructor(world: World, reader: StreamReader) {
    this.#world = world;
    this.#reader = reader;
    this.#lossChance = world.random.chance(0.05) ? 0.05 : 0;
  }

  /** Whether the next write never reaches the relay. */
  loses({ flow, after }: Write): boolean {
    const startsHook = after.status?.S === 'waiting' && after.state?.S?.includes('"onArmed"');
    const chance = this.#world.isBrief && startsHook ? 0.3 : this.#lossChance;
    const isLost = chance > 0 && this.#world.strikes('stream record lost', chance, flow);
    this.hasLostRecords ||= isLost;
    return isLost;
  }

  /** Without `after`, the time to live has removed the item. */
  append({ before, after }: Partial<Write>): void {
    const { pk, sk } = after ?? before ?? {};
    const SequenceNumber = String(this.#records.length);
    const record = {
      dynamodb: { Keys: { pk, sk }, OldImage: before, NewImage: after, SequenceNumber },
      userIdentity: after ? undefined : { type: 'Service', principalId: 'dynamodb.amazonaws.com' },
    } as DynamoDBRecord;
    if (RELAY_FILTERS.some((filter) => matches(filter, record))) this.#records.push(record);
    else this.#world.count('write filtered from the relay');
    this.#poll();
  }

  #poll(): void {
    if (this.#isBusy || this.#position === this.#records.length) return;
    const world = this.#world;
    this.#isBusy = true;
    world.timeline.after(world.random.anyScale(250), () => {
      const from = this.#position;
      const batch = this.#records.slice(from, from + world.random.between(1, FUNCTIONS.relay.batchSize));
      this.#reader(batch, (response) => {
        const failed = response?.batchItemFailures.map(({ itemIdentifier }) => Number(itemIdentifier));
        this.#position = Math.min(from + batch.length, ...(failed ?? [from]));
        if (world.strikes('stream batch replayed', 0.02)) {
          this.#position = Math.max(0, from - world.random.between(0, 6));
        }
        this.#isBusy = false;
        this.#poll();
      });
    });
  }
}

function matches(pattern: object, value: unknown): boolean {
  if (Array.isArray(pattern)) return pattern.includes(value);
  return Object.entries(pattern).every(([name, part]) => matches(part, Object(value)[name]));
}
