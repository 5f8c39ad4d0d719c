import { expect, test } from 'vitest';
import { HOUR, TIMER_LAG } from '../support/world.ts';
import { choiceOf, routed, startShop } from './orders.ts';

const orders = choiceOf('order', [routed('paid'), routed('failed')]);
const goneChannels = (shop) => shop.logs('definition-gone').map(({ channel }) => channel);

test('a gone channel leaves other flows, endpoints and channels alone, and its timeout alarms', async () => {
  const shop = await startShop(orders);
  await shop.start('order/left');
  await shop.start('order/failing');
  await shop.deploy(choiceOf('order', [routed('failed')]));
  await shop.start('order/new');

  expect((await shop.signed('paid', { order: 'new' })).body).toEqual({ verdict: 'ignored' });
  expect((await shop.signed('paid', { order: 'left' }, { path: '/hooks/other' })).status).toBe(401);
  expect((await shop.signed('failed', { order: 'failing' })).body.verdict).toBe('won');
  expect(goneChannels(shop)).toEqual([]);

  await shop.pass(HOUR + TIMER_LAG);
  expect(shop.logs('definition-gone')).toMatchObject([{ id: 'left', channel: 'paid' }]);
});

test('a retry is a repeat though its channel has been renamed', async () => {
  const shop = await startShop(orders);
  await shop.start('order/o-1');
  await shop.signed('paid', { order: 'o-1' });
  await shop.deploy(choiceOf('order', [{ ...routed('settled', 'paid'), formerly: ['paid'] }]));

  expect((await shop.signed('paid', { order: 'o-1' })).body).toMatchObject({
    verdict: 'won',
    duplicate: true,
  });
  expect(shop.logs('refused')).toEqual([]);
});

test('a round keeps its own order of channels, and follows one to a new endpoint', async () => {
  const shop = await startShop(orders);
  await shop.start('order/old');
  const moved = (name) => routed(name, 'paid', { endpoint: 'shop' });
  await shop.deploy(choiceOf('order', [moved('express'), moved('paid')]));
  await shop.start('order/new');

  const winner = async (order) => (await shop.signed('paid', { order }, { path: '/hooks/shop' })).body.winner;
  expect([await winner('old'), await winner('new')]).toEqual(['paid', 'express']);
});
