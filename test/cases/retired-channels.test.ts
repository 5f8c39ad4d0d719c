import { defineChoice } from 'deferred-choice';
import { expect, test } from 'vitest';
import { HOUR, TIMER_LAG } from '../support/world.ts';
import { choiceOf, routed, startShop } from '../webhooks/orders.ts';

const eventBridge = {
  pattern: { source: ['bank'] },
  flowId: ({ detail }) => detail.order,
  payload: () => ({}),
};
const paid = { ...routed('paid'), link: true, eventBridge };
const byHand = { name: 'byHand', steps: [], link: true };

/** The flow `old` was armed before `paid` retired, and `new` after. */
async function startRetired(channels = [paid, byHand], options = {}, successors = []) {
  const shop = await startShop(choiceOf('order', channels, options));
  const old = (await shop.start('order/old')).body;
  const [first, ...rest] = channels;
  await shop.deploy(choiceOf('order', [{ ...first, retired: true }, ...rest, ...successors], options));
  return Object.assign(shop, { old, fresh: (await shop.start('order/new')).body });
}

const WAYS = {
  api: (shop, id) => shop.send(`order/${id}`, 'paid', {}),
  queue: (shop, id) => shop.enqueue({ choice: 'order', id, channel: 'paid' }),
  'a shared URL': (shop, id) => shop.signed('paid', { order: id }, { id }),
  "a flow's URL": (shop, id) => shop.signed('paid', { order: id }, { id, path: `/hooks/order/${id}/paid` }),
  'the bus': (shop, id) =>
    shop.aws.publishEvent({ source: 'bank', 'detail-type': 'Paid', detail: { order: id } }),
};

test.each(Object.entries(WAYS))(
  'by %s, a retired channel wins an old round and no new one',
  async (way, send) => {
    const shop = await startRetired();

    for (const id of ['old', 'new']) await send(shop, id);
    await shop.idle();

    expect([await shop.winnerOf('order/old'), await shop.winnerOf('order/new')]).toEqual(['paid', null]);
    expect(await shop.history('order/new')).toMatchObject(way === 'api' ? [] : [{ reason: 'no-channel' }]);
    expect([shop.metric('Faults'), shop.deadLetters()]).toEqual([[], []]);
  },
);

test('its link still has its form and answers, and a new round has none', async () => {
  const shop = await startRetired();
  const path = new URL(shop.old.links.paid).pathname;

  expect(Object.keys(shop.fresh.links)).toEqual(['byHand']);
  expect((await shop.request('GET', path)).body).toContain('name="cents"');
  expect((await shop.request('POST', path, { cents: 5 })).status).toBe(200);
  expect((await shop.read('order/old')).winner).toMatchObject({ channel: 'paid', payload: { cents: 5 } });
});

test('its schema still checks, a new round says which channels it has, and no timeout raises the alarm', async () => {
  const shop = await startRetired();

  expect((await shop.send('order/old', 'paid', { cents: 'five' })).status).toBe(422);
  expect(await shop.send('order/new', 'paid', {})).toMatchObject({
    status: 404,
    body: { detail: expect.stringContaining('The channels are: byHand.') },
  });
  await shop.pass(HOUR + 10 * TIMER_LAG);
  expect([await shop.winnerOf('order/old'), shop.metric('Faults')]).toEqual(['timeout', []]);
});

test('a successor that hears the same events takes those of new rounds', async () => {
  const shop = await startRetired([paid, byHand], {}, [{ ...routed('settled', 'paid'), eventBridge }]);
  await shop.start('order/newer');

  await WAYS['a shared URL'](shop, 'old');
  await WAYS['a shared URL'](shop, 'new');
  await WAYS['the bus'](shop, 'newer');
  await shop.idle();

  const winners = await Promise.all(['old', 'new', 'newer'].map((id) => shop.winnerOf(`order/${id}`)));
  expect(winners).toEqual(['paid', 'settled', 'settled']);
});

test('a repeating flow drops it with its next round, and its last event is still a repeat', async () => {
  const shop = await startRetired([paid, byHand], { repeat: true });
  await WAYS['a shared URL'](shop, 'old');
  await shop.idle();

  expect((await WAYS['a shared URL'](shop, 'old')).body).toMatchObject({ verdict: 'won', duplicate: true });
  expect((await shop.send('order/old', 'paid', {})).status).toBe(404);
});

test("its quorum binds old rounds, and does not keep a new one's recipients from being fewer", async () => {
  const vote = { name: 'vote', steps: [], quorum: 2 };
  const shop = await startShop(choiceOf('order', [vote, byHand], { recipients: ['a', 'b'] }));
  await shop.start('order/old');
  await shop.deploy(choiceOf('order', [{ ...vote, retired: true }, byHand], { recipients: ['a'] }));
  const voteBy = async (by) =>
    (await shop.request('POST', `/flows/order/old/events/vote?by=${by}`)).body.verdict;

  expect((await shop.start('order/new')).status).toBe(201);
  expect([await voteBy('a'), await voteBy('b')]).toEqual(['counted', 'won']);
});

test.each([
  [[{ ...byHand, retired: true }], /Every channel is retired/],
  [[{ ...byHand, retired: 'yes' }, paid], /retired of channel "byHand"/],
  [[{ ...byHand, retired: true }, byHand], /"byHand"/],
])('a definition with %j is refused', (channels, message) => {
  expect(() => defineChoice({ name: 'order', channels, timeout: { after: '1 hour', steps: [] } })).toThrow(
    message,
  );
});
