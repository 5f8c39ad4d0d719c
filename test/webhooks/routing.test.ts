import { standardWebhooks } from 'deferred-choice';
import { expect, test } from 'vitest';
import { choiceOf, OTHER_SECRET, routed, startShop } from './orders.ts';

const orders = choiceOf('order', [routed('paid'), routed('failed')]);

test.each(['/hooks/webhook', '/hooks/order/order-1/paid'])(
  '"order-2 is paid" at %s completes order-2, and leaves order-1 waiting',
  async (path) => {
    const shop = await startShop(orders);
    await shop.start('order/order-1');
    await shop.start('order/order-2');

    const answer = await shop.signed('paid', { order: 'order-2', cents: 500 }, { path });

    expect(answer).toMatchObject({ status: 200, body: { verdict: 'won', eventId: 'paid-1' } });
    expect(await shop.result('order/order-2')).toMatchObject({
      status: 'completed',
      winner: { channel: 'paid', via: 'webhook', payload: { cents: 500 } },
    });
    expect((await shop.read('order/order-1')).status).toBe('waiting');
    expect(await shop.history('order/order-1')).toEqual([]);
  },
);

test('a delivery that names no flow is ignored at either URL, and a whole number reads as its digits', async () => {
  const shop = await startShop(orders);
  await shop.start('order/4711');

  for (const path of ['/hooks/webhook', '/hooks/order/4711/paid'])
    for (const order of [undefined, null, ''])
      expect((await shop.signed('paid', { order }, { path })).body).toEqual({ verdict: 'ignored' });
  expect((await shop.signed('shipped', { order: 4711 })).body).toEqual({ verdict: 'ignored' });
  expect(shop.logs('refused')).toEqual([]);
  expect((await shop.signed('paid', { order: 4711 })).body.verdict).toBe('won');
});

test('any id is routed as the payload spells it', async () => {
  const shop = await startShop(orders);
  const flow = `order/~~${Buffer.from('INV/2027 0042').toString('base64url')}`;
  await shop.start(flow);

  await shop.signed('paid', { order: 'INV/2027 0042' });

  expect(await shop.winnerOf(flow)).toBe('paid');
});

test('an id that cannot be one is refused with an alarm, and stays out of the log', async () => {
  const shop = await startShop(orders);

  for (const order of ['line\nprivate', { private: 1 }, 1.5]) {
    const { status, body } = await shop.signed('paid', { order });
    expect([status, body.verdict, body.reason]).toEqual([200, 'ignored', expect.stringContaining('flowId')]);
  }
  expect(shop.logs('refused')).toMatchObject(Array(3).fill({ choice: 'order', id: null, channel: 'paid' }));
  expect(shop.metric('RefusedDeliveries')).toEqual([1, 1, 1]);
  expect(JSON.stringify(shop.lines)).not.toContain('private');
});

test('the first channel whose filter passes gets the event, even if its mapping then fails', async () => {
  const cents = ({ data }) => ({ cents: data.price.cents });
  const shop = await startShop(
    choiceOf('order', [routed('first', 'paid', { payload: cents }), routed('second', 'paid')]),
  );
  await shop.start('order/o-1');

  expect((await shop.signed('paid', { order: 'o-1' })).body.reason).toContain('TypeError');
  expect((await shop.signed('paid', { order: 'o-1', price: { cents: 1 } })).body.winner).toBe('first');
  expect(await shop.history('order/o-1')).toHaveLength(1);
});

test('a channel takes only what its own secret signed, at its own endpoint', async () => {
  const shop = await startShop(
    choiceOf('order', [
      routed('live', 'paid'),
      routed('trial', 'paid', { secret: 'OTHER_SECRET' }),
      routed('partner', 'paid', { endpoint: 'partner' }),
    ]),
  );
  const winner = async (order, options) => {
    await shop.start(`order/${order}`);
    const { status, body } = await shop.signed('paid', { order }, options);
    return body.winner ?? status;
  };

  expect(await winner('a', { secret: OTHER_SECRET })).toBe('trial');
  expect(await winner('b', { path: '/hooks/partner' })).toBe('partner');
  expect(await winner('c', { path: '/hooks/partner', secret: OTHER_SECRET })).toBe(401);
  expect(await winner('d', { path: '/hooks/order/d/live', secret: OTHER_SECRET })).toBe(401);
  expect(await winner('e', { path: '/hooks/unheard-of' })).toBe(401);
});

test('a delivery that fails for one flow reaches the other, and its retry repeats nothing', async () => {
  const shop = await startShop([orders, choiceOf('ledger', [routed('paid')], { repeat: true })]);
  await shop.start('order/o-1');
  await shop.start('ledger/o-1');
  await shop.idle();
  shop.intercept((call, proceed) =>
    JSON.stringify(call.input).includes('order/o-1') ? Promise.reject(new Error('down')) : proceed(),
  );

  expect((await shop.signed('paid', { order: 'o-1' })).status).toBe(503);
  shop.intercept((_call, proceed) => proceed());
  await shop.idle();
  expect([await shop.winnerOf('order/o-1'), (await shop.read('ledger/o-1')).round]).toEqual([null, 2]);

  expect((await shop.signed('paid', { order: 'o-1' })).body.verdicts).toMatchObject([
    { choice: 'order', id: 'o-1', verdict: 'won', duplicate: false },
    { choice: 'ledger', id: 'o-1', verdict: 'won', duplicate: true, round: 1 },
  ]);
  await shop.idle();
  expect(await shop.read('ledger/o-1')).toMatchObject({ round: 2, status: 'waiting' });
});

test('an event before its flow is held, or goes to onMissed', async () => {
  const missed = [];
  const shop = await startShop([
    choiceOf('order', [routed('paid')], { holdEarly: '1 hour' }),
    choiceOf(
      'gift',
      [routed('paid')],
      { onMissed: 'note' },
      { note: ({ event }) => void missed.push(event) },
    ),
  ]);

  const { verdicts } = (await shop.signed('paid', { order: 'o-1' })).body;
  await shop.start('order/o-1');
  await shop.idle();

  expect(verdicts).toMatchObject([{ verdict: 'pending' }, { verdict: 'unmatched', reason: 'no-flow' }]);
  expect(await shop.winnerOf('order/o-1')).toBe('paid');
  expect(missed).toMatchObject([{ channel: 'paid', reason: 'no-flow' }]);
});

test('an endpoint needs a flowId, and a name that fits in a path', () => {
  expect(() => standardWebhooks({ filter: () => true, payload: () => ({}), endpoint: 'shop' })).toThrow(
    'needs a flowId',
  );
  expect(() => choiceOf('order', [routed('paid', 'paid', { endpoint: '/hooks/shop' })])).toThrow(
    'the endpoint of channel "paid"',
  );
});

test("a routed delivery at a lower channel's own URL goes to the higher channel", async () => {
  const shop = await startShop(choiceOf('order', [routed('higher', 'paid'), routed('lower', 'paid')]));
  await shop.start('order/o-1');

  const answer = await shop.signed('paid', { order: 'o-1' }, { path: '/hooks/order/o-1/lower' });

  expect(answer.body).toMatchObject({ verdict: 'won', winner: 'higher' });
});

test('a wanted delivery that names no flow is logged, unless another choice takes it', async () => {
  const gifts = choiceOf('gift', [routed('paid', 'paid', { flowId: ({ data }) => data.gift })]);
  const shop = await startShop([orders, gifts]);

  await shop.signed('paid', { gift: 'g-1' });
  await shop.signed('shipped', {});
  expect(shop.logs('ignored')).toEqual([]);
  await shop.signed('paid', {});
  expect(shop.logs('ignored').map(({ choice }) => choice)).toEqual(['order', 'gift']);
});

test.each(['filter', 'payload'])('a webhook with no %s is refused at load', (option) => {
  expect(() => routed('paid', 'paid', { [option]: undefined })).toThrow(`needs a ${option}`);
});

test('a routed winner makes one call to AWS, once its secret has been read', async () => {
  const shop = await startShop(
    choiceOf('order', [{ ...routed('paid'), steps: ['ship'] }], {}, { ship: () => {} }),
  );
  await shop.start('order/o-1');
  await shop.signed('shipped', {});
  await shop.idle();
  shop.mappings.relay.pause();
  const actions = [];
  shop.intercept((call, proceed) => {
    actions.push(call.action);
    return proceed();
  });

  expect((await shop.signed('paid', { order: 'o-1' })).body.verdict).toBe('won');
  expect(actions).toEqual(['UpdateItem']);
});
