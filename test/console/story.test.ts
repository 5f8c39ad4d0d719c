import { expect, test } from 'vitest';
import purchaseSteps from '../../examples/recipes/purchase-order/steps.ts';
import { cliFor } from '../cli/cli.ts';
import { consoleOn } from './serve-console.ts';

test("the console and the command line tell an order's rounds as one story", async () => {
  const { world, open } = await consoleOn(purchaseSteps);
  const [lead, buyer] = ['lead@example.com', 'buyer@example.com'];
  await world.start('purchase/p-1', { input: { item: 'Desk', eur: 900, buyer, approvers: [lead] } });
  for (const [channel, by, payload] of [
    ['send-back', lead, { reason: '<b>Too dear</b>' }],
    ['resubmit', buyer, { eur: 700 }],
  ]) {
    await world.request('POST', `/flows/purchase/p-1/events/${channel}?by=${by}`, payload);
    await world.idle();
  }

  const page = await (await (await open('/')).follow('purchase')).follow('p-1');
  const { stdout } = await cliFor(world).text('get', 'purchase', 'p-1');

  expect(page.text).toMatch(
    /1 Asked lead\S+ send-back by lead.* 2 objection: "<b>Too dear<\/b>" Asked buyer.* 3 eur: 700 objection: removed Asked lead\S+ waiting/,
  );
  expect(page.markup).not.toContain('<b>Too dear');
  expect(stdout).toMatch(
    /1 +lead\S+ +send-back by lead.*\n2 +buyer\S+ +resubmit by buyer.*Too dear.*\n3 +lead\S+ +waiting .*eur: 700, objection: removed/,
  );
});
