import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { inject, isWinningWrite, refuse } from '../support/faults.ts';
import { MINUTE, SECOND, startWorld } from '../support/world.ts';
import { deliver, environment, webhook } from '../webhooks/own-url.ts';

// A branch without steps takes the long path, which stores the event before it changes the record.
const order = defineChoice({
  name: 'order',
  channels: [{ name: 'paid', webhook, steps: [] }],
  timeout: { after: '20 s', steps: [] },
});

test.each(['runs', 'is held up'])(
  'a payment that was stored a second before the deadline wins, though the next write fails and its job %s',
  async (job) => {
    const world = await startWorld(implement(order, {}), { frozen: true, environment });
    await world.start('order/o-1');
    await world.pass(19 * SECOND);
    if (job === 'is held up') world.mappings.relay.pause();
    inject(world, isWinningWrite, refuse, 1);

    expect((await deliver(world, 'order/o-1', 'paid', {}, 'pay-1')).status).toBe(503);
    await world.pass(MINUTE);

    expect(await world.history('order/o-1')).toMatchObject([{ channel: 'paid', verdict: 'won' }]);
  },
);
