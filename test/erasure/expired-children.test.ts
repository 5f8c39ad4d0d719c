import { defineChoice, FinalError, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { inject, refuse } from '../support/faults.ts';
import { DAY, HOUR, startWorld } from '../support/world.ts';

const timeout = { after: '90 days', steps: [] };
const payment = defineChoice({
  name: 'payment',
  channels: [{ name: 'go', steps: ['pay'], outcome: 'paid' }],
  timeout,
});
const order = defineChoice({
  name: 'order',
  channels: [{ name: 'go', steps: [{ name: 'collect', choice: payment }] }],
  timeout,
});

/** An order that has failed, because its payment's first attempt did. */
async function startFailed() {
  const keys = [];
  const pay = ({ key }) => {
    if (keys.push(key) === 1) throw new FinalError('Declined.');
  };
  const implemented = [implement(order, { collect: () => ({}) }), implement(payment, { pay })];
  const world = await startWorld(implemented, { frozen: true, retention: '1 day' });
  await world.start('order/o-1');
  await world.send('order/o-1', 'go');
  await world.idle();
  const { items } = (await world.request('GET', '/flows/payment')).body;
  const child = `payment/${items[0].id}`;
  await world.send(child, 'go');
  await world.idle();
  const retryOrder = async () => {
    await world.post('order/o-1', 'retry');
    await world.idle();
    expect((await world.request('GET', `/flows/${child}`)).status).toBe(404);
    return world.read('order/o-1');
  };
  return { world, child, keys, retryOrder };
}

test('a parent that is retried after its child has completed and expired goes on with that outcome', async () => {
  const { world, child, keys, retryOrder } = await startFailed();
  await world.post(child, 'retry');
  await world.pass(3 * DAY);

  expect(await retryOrder()).toMatchObject({ status: 'completed', steps: [{ output: { outcome: 'paid' } }] });
  expect(keys).toEqual([keys[0], keys[0]]);
});

test('a parent whose child was erased starts no other, even once the id is free again', async () => {
  const { world, child, retryOrder } = await startFailed();
  await world.request('DELETE', `/flows/${child}`);
  await world.pass(23 * DAY);

  expect(await retryOrder()).toMatchObject({
    status: 'failed',
    steps: [{ error: expect.stringContaining('no longer exists') }],
  });
});

test.each([
  ['within the retention starts it', HOUR, 'running'],
  ['after the retention does not, since it may have run and expired', 3 * DAY, 'failed'],
])('if the start of a child failed without a clear answer, a retry %s', async (_, laterMs, status) => {
  const implemented = [
    implement(order, { collect: { run: () => ({}), attempts: 1 } }),
    implement(payment, { pay: () => {} }),
  ];
  const world = await startWorld(implemented, { frozen: true, retention: '1 day' });
  await world.start('order/o-1');
  inject(world, ({ input }) => input.Item?.pk.S.startsWith('payment/'), refuse, 1);
  await world.send('order/o-1', 'go');
  await world.pass(laterMs);

  await world.post('order/o-1', 'retry');
  await world.idle();

  expect((await world.read('order/o-1')).status).toBe(status);
});
