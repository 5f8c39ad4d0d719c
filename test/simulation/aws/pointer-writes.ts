import type { World } from '../runtime/world.ts';
import type { Table, TableRequest } from './table.ts';

interface Entry {
  readonly PutRequest?: TableRequest;
  readonly DeleteRequest?: TableRequest;
}

export interface BatchWrite {
  readonly RequestItems: Readonly<Record<string, readonly Entry[]>>;
}

/** Only pointers are written in batches. A throttled batch leaves some of its entries undone. */
export function writePointers(
  { world, table }: { world: World; table: Table },
  { RequestItems }: BatchWrite,
): object {
  const [[tableName = '', entries = []] = []] = Object.entries(RequestItems);
  const isThrottled = entries.length > 1 && world.strikes('batch left unfinished', 0.05);
  const done = isThrottled ? world.random.between(1, entries.length - 1) : entries.length;
  for (const { PutRequest, DeleteRequest } of entries.slice(0, done)) {
    const changed = table.toggle(PutRequest ?? DeleteRequest ?? {});
    if (!changed) continue;
    const [key = '', shard = ''] = changed.pk?.S?.slice(1).split('.') ?? [];
    const slot = `${shard} ${changed.sk?.S}`;
    world.note(changed.flow?.S ?? '', { is: 'pointer', key, slot, isSet: !!PutRequest });
    world.count(PutRequest ? 'pointer written' : 'pointer removed');
  }
  return { UnprocessedItems: isThrottled ? { [tableName]: entries.slice(done) } : {} };
}
