import { expect, test } from 'vitest';
import { inject } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { startOffers, verdictsIn } from './offers.ts';

test('an event is refused if another wins under its id by the short path while it is being stored', async () => {
  const world = await startOffers();
  await world.start('offer/o-1');
  await world.idle();
  const { opened, open } = gate();
  const isEntry = ({ input }) => input.Item?.sk.S === 'entry/e-1';
  const held = inject(world, isEntry, (proceed) => opened.then(proceed), 1);
  // A cancel takes the long path.
  const cancel = world.post('offer/o-1', 'cancel', {}, 'e-1');
  await expect.poll(() => held.hits).toBe(1);

  await world.send('offer/o-1', 'accept', {}, 'e-1');
  open();
  await world.idle();

  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['accept won']);
  expect(world.logs('rejected')).toEqual([]);
  expect((await cancel).body.detail).toContain('already used');
});
