import { expect, test } from 'vitest';
import { inject, isWinningWrite, refuse } from '../support/faults.ts';
import { HOUR, MINUTE } from '../support/world.ts';
import { FLOW, startAlerts } from './alerts.ts';
import { deliver, fromPagerDuty, fromSlack, fromStandard, pagerDutyBody, slackBody } from './deliveries.ts';

const broadcast = (range) => [
  {
    type: 'rich_text',
    block_id: 'b1',
    elements: [{ type: 'rich_text_section', elements: [{ type: 'broadcast', range }] }],
  },
];

test('what is not a page, or not a new @here by a person, is ignored with a 200', async () => {
  const world = await startAlerts();
  const { event: message } = slackBody();

  for (const delivery of [
    fromPagerDuty(pagerDutyBody('p-1', 'incident.resolved')),
    fromPagerDuty(pagerDutyBody('p-2', 'incident.not_invented_yet')),
    fromPagerDuty(pagerDutyBody('p-3', 'pagey.ping', null)),
    fromPagerDuty('null'),
    fromSlack(slackBody({ text: 'is anyone here?' })),
    fromSlack(slackBody({ text: '&lt;!here&gt; is how Slack writes it' })),
    fromSlack(slackBody({ text: '<!channel>', blocks: broadcast('channel') })),
    fromSlack(slackBody({ bot_id: 'B024' })),
    fromSlack(slackBody({ subtype: 'channel_topic' })),
    fromSlack(slackBody({ subtype: 'message_changed', user: undefined, text: undefined, message })),
    fromSlack({ type: 'app_rate_limited', team_id: 'T024', minute_rate_limited: 1799053200 }),
    fromStandard({ type: 'probe.passed', data: {} }),
  ]) {
    expect(await deliver(world, FLOW, delivery)).toMatchObject({ status: 200, body: { verdict: 'ignored' } });
  }
  expect(await world.record()).toBeUndefined();
  expect(world.lines).toEqual([]);
});

test('each form of @here is an event', async () => {
  const world = await startAlerts();
  const forms = [
    { text: '<!here|@here> help' },
    { text: 'help', blocks: broadcast('here') },
    { subtype: 'file_share' },
    { subtype: 'thread_broadcast', thread_ts: '1799053100.000100' },
  ];
  for (const [index, form] of forms.entries()) {
    const ts = `1799053200.00010${index}`;
    expect((await deliver(world, FLOW, fromSlack(slackBody({ ...form, ts })))).body.eventId).toBe(
      `C024:${ts}`,
    );
  }
});

test("Slack's check of the URL gets its challenge back, before any flow exists", async () => {
  const world = await startAlerts();

  const answer = await deliver(world, FLOW, fromSlack({ type: 'url_verification', challenge: 'c-17' }));

  expect([answer.status, answer.body]).toEqual([200, { challenge: 'c-17' }]);
});

test("Slack's retries at 0, 1 and 5 minutes, across a re-arm, run one branch", async () => {
  const world = await startAlerts({ repeat: true, holdEarly: '1 hour' });
  await world.start(FLOW);
  const answers = [];
  for (const [retry, pauseMs] of [0, 0, MINUTE, 5 * MINUTE].entries()) {
    if (pauseMs) await world.pass(pauseMs);
    const delivery = fromSlack(slackBody({}, `Ev00${retry}`), { atMs: world.clock.nowMs() });
    const headers = retry ? { 'x-slack-retry-num': `${retry}`, 'x-slack-retry-reason': 'http_timeout' } : {};
    answers.push(await deliver(world, FLOW, delivery, headers));
  }

  expect(answers).toMatchObject(
    [false, true, true, true].map((duplicate) => ({
      status: 200,
      body: { verdict: 'won', round: 1, duplicate },
    })),
  );
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting' });
  expect(world.responses).toHaveLength(1);
});

test('a page when nothing is armed gets a 200, and is recorded and surfaced', async () => {
  const world = await startAlerts({ repeat: true });
  const page = (id) => deliver(world, FLOW, fromPagerDuty(pagerDutyBody(id)));
  expect(await page('before')).toMatchObject({ status: 200, body: { verdict: 'unmatched' } });
  await world.start(FLOW);
  await world.pass(8 * HOUR);
  expect(await page('after')).toMatchObject({ status: 200, body: { verdict: 'expired' } });

  await world.post(FLOW, 'rearm');
  await Promise.all([page('before'), page('after')]);
  await world.idle();

  expect(await world.verdicts()).toMatchObject({ before: 'unmatched', after: 'expired' });
  expect(world.misses.map(({ eventId }) => eventId)).toEqual(['before', 'after']);
  expect(world.logs('rejected')).toMatchObject([{ level: 'WARN' }, { level: 'WARN' }]);
  expect(world.responses).toEqual([]);
});

test('an authentic delivery that cannot become an event gets a 200, and is counted without its values', async () => {
  const world = await startAlerts();
  const deliveries = [
    [FLOW, fromPagerDuty('confidential, and not JSON')],
    [FLOW, fromPagerDuty(pagerDutyBody('p-1', 'incident.triggered', null))],
    [FLOW, fromPagerDuty(pagerDutyBody('p-2', 'incident.triggered', { title: ['confidential'] }))],
    [
      FLOW,
      fromPagerDuty(pagerDutyBody('p-3', 'incident.triggered', { title: 'confidential'.repeat(20_000) })),
    ],
    [FLOW, fromPagerDuty(pagerDutyBody(undefined))],
    ['alerts/no%07id', fromPagerDuty(pagerDutyBody('p-4'))],
  ] as const;

  for (const [flow, delivery] of deliveries) {
    expect(await deliver(world, flow, delivery)).toMatchObject({
      status: 200,
      body: { verdict: 'ignored', reason: expect.any(String) },
    });
  }

  expect(world.metric('RefusedDeliveries')).toHaveLength(deliveries.length);
  expect(JSON.stringify(world.lines)).not.toContain('confidential');
});

test('a delivery that cannot be stored gets a 503, and counts when the provider sends it again', async () => {
  const world = await startAlerts();
  await world.start(FLOW);
  const delivery = fromStandard({ type: 'probe.failed', data: {} }, { id: 'msg/with+other#signs' });
  inject(world, isWinningWrite, refuse, 1);

  expect((await deliver(world, FLOW, delivery)).status).toBe(503);
  expect((await deliver(world, FLOW, delivery)).body).toMatchObject({ verdict: 'won', duplicate: false });
  expect((await deliver(world, FLOW, delivery)).body).toMatchObject({ verdict: 'won', duplicate: true });
});
