import { expect, test } from 'vitest';
import { inject, refuse } from '../support/faults.ts';
import { choiceOf, routed, startShop } from './orders.ts';

test("a delivery is asked to come again while one choice's secret cannot be read, though another's passes it", async () => {
  const shop = await startShop([
    choiceOf('order', [routed('paid')]),
    choiceOf('refund', [routed('refunded', 'refunded', { secret: 'OTHER_SECRET' })]),
  ]);
  await shop.start('order/o-1');
  const isOthers = ({ action, input }) =>
    action === 'GetSecretValue' && input.SecretId.includes('OTHER_SECRET');
  const fault = inject(shop, isOthers, refuse);

  expect((await shop.signed('paid', { order: 'o-1' })).status).toBe(503);
  fault.end();
  expect((await shop.signed('paid', { order: 'o-1' })).body).toMatchObject({
    verdict: 'won',
    duplicate: true,
  });
});
