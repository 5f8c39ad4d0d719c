import { describe, expect, test } from 'vitest';
import { MINUTE, SECOND } from '../support/world.ts';
import { FLOW, startAlerts } from './alerts.ts';
import { deliver, fromPagerDuty, fromSlack, fromStandard, pagerDutyBody, slackBody } from './deliveries.ts';

const TEXT = '<!here> 🔥 Zahlungen gestört';
const OTHER_SECRET = Buffer.from('the secret of somebody else').toString('base64');

const PROVIDERS = [
  {
    name: 'PagerDuty',
    sign: fromPagerDuty,
    body: pagerDutyBody('p-1', 'incident.triggered', { title: TEXT }),
    header: 'x-pagerduty-signature',
    separator: ', ',
  },
  { name: 'Slack', sign: fromSlack, body: slackBody({ text: TEXT }), header: 'x-slack-signature' },
  {
    name: 'Standard Webhooks',
    sign: fromStandard,
    body: { type: 'probe.failed', timestamp: '2027-01-04T09:00:00Z', data: { text: TEXT } },
    header: 'webhook-signature',
    separator: ' ',
  },
];

describe.each(PROVIDERS)('$name', ({ sign, body, header }) => {
  test('a body with emoji is verified on its raw bytes, as text and as base64', async () => {
    // The gateway passes any type that is not text as base64. The spacing would not survive a parse.
    for (const type of ['application/json', 'application/octet-stream']) {
      const world = await startAlerts();
      const flow = 'alerts/a-1';
      await world.start(flow);

      const answer = await deliver(world, flow, sign(JSON.stringify(body, null, 3)), {
        'content-type': type,
      });

      expect(answer).toMatchObject({ status: 200, body: { verdict: 'won' } });
      expect((await world.read(flow)).winner.payload).toEqual({ text: TEXT });
    }
  });

  test('a short, absent or foreign signature, or a changed body, gets 401 and stores nothing', async () => {
    const world = await startAlerts();
    const good = sign(body);
    const { [header]: signature, ...unsigned } = good.headers as Record<string, string>;
    const signedAs = (value) => ({ ...good, headers: { ...unsigned, [header]: value } });

    for (const delivery of [
      signedAs(signature.slice(0, -2)),
      signedAs(`${signature.slice(0, -1)}é`),
      signedAs(''),
      { ...good, headers: unsigned },
      { ...good, headers: {} },
      { ...good, body: `${good.body} ` },
      sign(body, { secret: OTHER_SECRET }),
    ]) {
      expect((await deliver(world, FLOW, delivery)).status).toBe(401);
    }
    expect(await world.record()).toBeUndefined();
  });
});

test.each(PROVIDERS.filter(({ separator }) => separator))(
  '$name passes with one good signature among several',
  async ({ sign, body, header, separator }) => {
    const world = await startAlerts();
    const list = [sign(body, { secret: OTHER_SECRET }), sign(body)].map(({ headers }) => headers[header]);

    const answer = await deliver(world, FLOW, sign(body), { [header]: ['v9=x', ...list].join(separator) });

    expect(answer.status).toBe(200);
  },
);

test.each(PROVIDERS.slice(1))(
  '$name signs a time, good for five minutes either way',
  async ({ sign, body }) => {
    const world = await startAlerts();
    const statuses = [];
    for (const offsetMs of [-5 * MINUTE - SECOND, -5 * MINUTE + SECOND, 5 * MINUTE, 5 * MINUTE + SECOND]) {
      statuses.push((await deliver(world, FLOW, sign(body, { atMs: Date.now() + offsetMs }))).status);
    }

    expect(statuses).toEqual([401, 200, 200, 401]);
  },
);

test("a delivery to an unknown choice or channel, or to another provider's, gets 401", async () => {
  const world = await startAlerts();
  const page = fromPagerDuty(pagerDutyBody('p-1'));

  expect((await deliver(world, 'other/a-1', page)).status).toBe(401);
  for (const channel of ['other', 'cancel', 'chat']) {
    expect((await deliver(world, FLOW, { ...page, channel })).status).toBe(401);
  }
});
