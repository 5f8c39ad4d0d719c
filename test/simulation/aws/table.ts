import { serviceError } from '../runtime/invocation.ts';
import type { World } from '../runtime/world.ts';
import { type Attributes, type Expressions, meetsCondition, updated } from './expressions.ts';

const SCAN_PAGE = 25;
// A page also ends at 1 MB, so it may be shorter than its limit.
const QUERY_PAGE = 10;
// As a rule a replica is a second behind, but AWS promises nothing.
const MAX_STALENESS_MS = 60_000;

export interface TableRequest extends Expressions {
  readonly Key?: Attributes;
  readonly Item?: Attributes;
  readonly ExclusiveStartKey?: Attributes;
  readonly IndexName?: string;
  readonly ConsistentRead?: boolean;
  readonly ReturnValues?: string;
  readonly ReturnValuesOnConditionCheckFailure?: string;
}

export interface Write {
  readonly flow: string;
  readonly before: Attributes | undefined;
  readonly after: Attributes;
  readonly isUpdate: boolean;
  /** The HTTP request whose handler made it, or the timer's invocation. */
  readonly call?: number;
}

interface Page {
  readonly Items: Attributes[];
  readonly LastEvaluatedKey?: Attributes;
}

export function flowIn({ Key, Item }: TableRequest): string {
  return (Key ?? Item)?.pk?.S ?? '';
}

export class Table {
  readonly #items = new Map<string, Pick<Write, 'flow' | 'before' | 'after'> & { atMs: number }>();
  readonly #world: World;
  readonly #onWrite: (write: Write) => void;

  constructor(world: World, onWrite: (write: Write) => void) {
    this.#world = world;
    this.#onWrite = onWrite;
  }

  get(request: TableRequest): { Item?: Attributes } {
    const last = this.#items.get(keyIn(request));
    return { Item: request.ConsistentRead || this.#world.random.chance(0.5) ? last?.after : last?.before };
  }

  /** Every flow's record, as it stands. */
  records(): Attributes[] {
    return [...this.#items.values()].flatMap(({ after }) =>
      after.sk?.S === 'flow' && after.state ? after : [],
    );
  }

  /** An erasure is the only reader of pointers here, and takes them in any order. */
  query(request: TableRequest, call?: number): Page {
    if (request.IndexName) return this.#queryIndex(request);
    const {
      ':partition': pointers,
      ':flow': flow = pointers,
      ':kind': kind,
    } = request.ExpressionAttributeValues ?? {};
    if (call && kind?.S === 'entry/' && !request.ExclusiveStartKey)
      this.#world.note(flow?.S ?? '', { is: 'listed', call });
    return this.#page(request, `${flow?.S} ${kind?.S ?? ''}`, QUERY_PAGE);
  }

  /** A range of one flow's positions in the history index, newest first and in one page. It may lag. */
  #queryIndex({ ExpressionAttributeValues: values = {} }: TableRequest): Page {
    const [flow, from = '', to = ''] = [':flow', ':from', ':to'].map((name) => values[name]?.S);
    const positionOf = (item: Attributes | undefined): string => item?.order?.S ?? '';
    const Items = [...this.#items.values()]
      .filter((write) => write.flow === flow)
      .map(({ before = {}, after }) => (this.#world.strikes('index lagged', 0.05) ? before : after))
      .filter((item) => from <= positionOf(item) && positionOf(item) <= to);
    return { Items: Items.sort((one, other) => (positionOf(one) < positionOf(other) ? 1 : -1)) };
  }

  scan(request: TableRequest): Page {
    return this.#page(request, '', SCAN_PAGE);
  }

  /** In the order of the keys, so an item that is written meanwhile may or may not be seen. */
  #page({ ExclusiveStartKey: Key, ConsistentRead }: TableRequest, prefix: string, size: number): Page {
    const world = this.#world;
    const isStale = !ConsistentRead && world.strikes('query stale', 0.3);
    const asOfMs = world.timeline.nowMs - (isStale ? world.random.between(1, MAX_STALENESS_MS) : 0);
    const after = Key ? keyIn({ Key }) : '';
    const keys = [...this.#items.keys()].filter((key) => key > after && key.startsWith(prefix)).sort();
    const seen = keys.flatMap((key) => {
      const last = this.#items.get(key);
      return (last && last.atMs > asOfMs ? last.before : last?.after) ?? [];
    });
    const Items = seen.slice(0, size);
    return { Items, LastEvaluatedKey: seen.length > size ? Items.at(-1) : undefined };
  }

  /** A put or an update. */
  write(request: TableRequest, call?: number): { Attributes?: Attributes } {
    const key = keyIn(request);
    const before = this.#admitted(key, request);
    const after = request.Item ?? updated({ ...request.Key, ...before }, request);
    const write = {
      flow: flowIn(request),
      before,
      after,
      isUpdate: !request.Item,
      call,
      atMs: this.#world.timeline.nowMs,
    };
    this.#items.set(key, write);
    this.#onWrite(write);
    return { Attributes: request.ReturnValues === 'ALL_NEW' ? after : undefined };
  }

  delete(request: TableRequest): void {
    this.#admitted(keyIn(request), request);
    this.#items.delete(keyIn(request));
    this.#world.count('item swept');
  }

  /** Removes an item as its time to live does. False if it has been written since. */
  expire(Item: Attributes): boolean {
    const key = keyIn({ Item });
    return this.#items.get(key)?.after === Item && this.#items.delete(key);
  }

  /** A put or a delete without a condition, which the relay's filter lets pass by. Gives the item if it came or went. */
  toggle(request: TableRequest): Attributes | undefined {
    const key = keyIn(request);
    const before = this.#items.get(key)?.after;
    const { Item: after } = request;
    if (after)
      this.#items.set(key, { flow: flowIn(request), before, after, atMs: this.#world.timeline.nowMs });
    else this.#items.delete(key);
    return before && after ? undefined : (before ?? after);
  }

  /** Notes what the table holds of each flow. */
  takeStock(): void {
    for (const { flow, after, atMs: writtenAtMs } of this.#items.values()) {
      const { sk, state, ttl } = after;
      if (state?.S)
        this.#world.note(flow, {
          is: 'kept',
          name: sk?.S ?? '',
          writtenAtMs,
          state: state.S,
          expires: ttl && true,
        });
    }
  }

  /** The stored item, if it meets the request's condition. */
  #admitted(key: string, request: TableRequest): Attributes | undefined {
    const before = this.#items.get(key)?.after;
    if (meetsCondition(before ?? {}, request)) return before;
    this.#world.count('write met a rival');
    const Item = request.ReturnValuesOnConditionCheckFailure === 'ALL_OLD' ? before : undefined;
    throw serviceError('ConditionalCheckFailedException', { Item });
  }
}

function keyIn(request: TableRequest): string {
  return `${flowIn(request)} ${(request.Key ?? request.Item)?.sk?.S}`;
}
