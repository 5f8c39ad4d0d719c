import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import checkout from '../../examples/recipes/checkout/choices.ts';
import checkoutSteps from '../../examples/recipes/checkout/steps.ts';
import { httpClient } from '../support/http-client.ts';
import { kitFor } from '../support/kit.ts';
import { fromStripe, paymentEvent, post, VENDOR_SECRETS } from '../webhooks/vendors.ts';

function setVariables(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Stripe's refunds: a key gets its first answer again, and a payment is refunded once. */
async function startStripe() {
  const stripe = { url: '', refunded: [], calls: 0, repliesToLose: 0 };
  const answers = new Map();
  const refund = (payment) => {
    if (stripe.refunded.includes(payment)) return [400, { error: { code: 'charge_already_refunded' } }];
    stripe.refunded.push(payment);
    return [200, { object: 'refund', payment_intent: payment }];
  };
  const server = createServer(async (request, response) => {
    const { authorization, 'idempotency-key': key } = request.headers;
    const payment = new URLSearchParams(await text(request)).get('payment_intent');
    stripe.calls++;
    if (request.url !== '/v1/refunds' || authorization !== 'Bearer test-key')
      return response.writeHead(401).end('{"error": {}}');
    if (!answers.has(key)) answers.set(key, refund(payment));
    const [status, body] = stripe.repliesToLose-- > 0 ? [503, { error: {} }] : answers.get(key);
    return response.writeHead(status).end(JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  stripe.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return stripe;
}

describe('a checkout', () => {
  async function started() {
    const stripe = await startStripe();
    setVariables({ ...VENDOR_SECRETS, STRIPE_API_URL: stripe.url, STRIPE_API_KEY: 'test-key' });
    const kit = await kitFor(checkoutSteps);
    const orders = kit.connect(checkout);
    const { links } = await orders.start('o-1');
    let events = 0;
    async function tell(type, order = 'o-1', fields = {}) {
      const event = paymentEvent(`evt_${++events}`, type, order, fields);
      await post(httpClient(kit.url), '/hooks/stripe', fromStripe(event, { atMs: kit.now().getTime() }));
      await kit.settle();
    }
    return { kit, stripe, links, tell, result: () => orders.result('o-1') };
  }

  test('that is paid ships, and refunds only a second payment', async () => {
    const { stripe, tell, result } = await started();

    await tell('succeeded');
    await tell('succeeded');
    await tell('payment_failed');
    await tell('succeeded', 'not-ours');
    await tell('succeeded', 'o-1', { id: 'pi_second' });

    expect(await result()).toMatchObject({
      outcome: 'paid',
      steps: [{ name: 'ship', output: { shipped: 'o-1', cents: 500 } }],
    });
    expect(stripe.refunded).toEqual(['pi_second']);
  });

  test.each([
    ['failed', ({ tell }) => tell('payment_failed')],
    ['abandoned', ({ links }) => fetch(links.abandon, { method: 'POST', body: new URLSearchParams() })],
    ['expired', ({ kit }) => kit.advance('30 minutes')],
  ])('that has %s restocks, and refunds a late payment once', async (outcome, end) => {
    const shop = await started();
    await end(shop);
    shop.stripe.repliesToLose = 1;

    await shop.tell('succeeded');
    await shop.kit.advance('10 minutes');
    await shop.tell('succeeded');
    await shop.kit.advance('10 minutes');

    expect(await shop.result()).toMatchObject({ outcome, steps: [{ name: 'restock', status: 'completed' }] });
    expect(shop.stripe).toMatchObject({ refunded: ['pi_o-1'], calls: 3 });
  });
});
