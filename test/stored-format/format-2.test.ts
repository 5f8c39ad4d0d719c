import { expect, test } from 'vitest';
import { decodeItem, encodeItem } from '../../lib/aws/table/item-format.ts';
import { storedItems } from '../aws/table.ts';
import { inject } from '../support/faults.ts';
import { DAY } from '../support/world.ts';
import { fixtureOf, STATES, startOn } from './fixtures.ts';

// Format 2 is not released yet, so no fixtures pin it.

const formatsIn = async (world, sk) =>
  (await storedItems(world)).filter((item) => item.sk.S === sk).map(({ format }) => format.N);

test.each(STATES)('the items of "%s" mean the same once they are saved in format 2', (state) => {
  const read = fixtureOf(state).items.map(decodeItem);

  const saved = read.map(encodeItem);

  expect(saved.map(({ format }) => format.N)).toEqual(read.map(() => '2'));
  expect(saved.map(decodeItem)).toEqual(read);
});

test.each(STATES)('the items of "%s" keep their keys and their places in the indexes', (state) => {
  const { items } = fixtureOf(state);
  // Format 1 had hooks in no index.
  const keysOf = ({ pk, sk, shard, start, order }) => [
    pk,
    sk,
    shard,
    // The deadline follows, while the flow is open.
    start?.S.slice(0, 17),
    sk.S.startsWith('hook/') || order,
  ];

  expect(items.map((item) => keysOf(encodeItem(decodeItem(item))))).toEqual(items.map(keysOf));
});

test('a record keeps format 1 while it is only read, and takes format 2 with its next change', async () => {
  const world = await startOn(fixtureOf('waiting'));

  await world.read('order/waiting');
  await world.history('order/waiting');
  await world.pass(DAY);
  expect(await formatsIn(world, 'flow')).toEqual(['1']);

  await world.post('order/waiting', 'deadline', { timeout: '1 day' });
  expect(await formatsIn(world, 'flow')).toEqual(['2']);
});

test('a new flow has format 2, and is won by one write', async () => {
  const world = await startOn({ takenAt: new Date().toISOString(), items: [] });
  await world.start('order/new');
  await world.idle();
  world.mappings.relay.pause();
  const calls = inject(
    world,
    () => true,
    (proceed) => proceed(),
  );

  expect((await world.send('order/new', 'accept')).body.verdict).toBe('won');

  expect(calls.hits).toBe(1);
  expect(await formatsIn(world, 'flow')).toEqual(['2']);
});
