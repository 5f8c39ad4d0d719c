import type { World } from '../runtime/world.ts';
import type { Caller } from './caller.ts';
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
  caller: Caller | undefined,
): object {
  const [[tableName = '', entries = []] = []] = Object.entries(RequestItems);
  const isThrottled = entries.length > 1 && world.strikes('batch left unfinished', 0.05);
  const done = isThrottled ? world.random.between(1, entries.length - 1) : entries.length;
  for (const { PutRequest, DeleteRequest } of entries.slice(0, done)) {
    const changed = table.toggle(PutRequest ?? DeleteRequest ?? {});
    if (!changed) continue;
    const key = changed.pk?.S?.slice(1).split('.')[0] ?? '';
    const fact = {
      is: 'pointer',
      key,
      start: changed.sk?.S ?? '',
      isSet: !!PutRequest,
      isVouchedFor: false,
    } as const;
    world.note(changed.flow?.S ?? '', fact);
    world.count(PutRequest ? 'pointer written' : 'pointer removed');
    caller?.onSuccess?.push(() => Object.assign(fact, { isVouchedFor: true }));
  }
  return { UnprocessedItems: isThrottled ? { [tableName]: entries.slice(done) } : {} };
}
