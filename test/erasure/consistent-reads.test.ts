import { expect, test } from 'vitest';
import { startCases } from './cases.ts';

// The local table is never stale, so the requests themselves have to show it.
test('an erasure asks for consistent reads, since a stale one could hide an open child or leave an item', async () => {
  const world = await startCases();
  await world.live();
  const queries = [];
  world.intercept(({ action, input }, proceed) => {
    if (action === 'Query') queries.push(input);
    return proceed();
  });

  expect((await world.erase()).status).toBe(202);
  await world.idle();

  expect(queries.some((query) => query.ExpressionAttributeValues[':kind']?.S === 'round/')).toBe(true);
  expect(queries.filter(({ ConsistentRead }) => !ConsistentRead)).toEqual([]);
});
