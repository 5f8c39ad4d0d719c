import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, afterEach, expect, test } from 'vitest';
import { startCloudWatch } from '../../examples/incident/local/cloudwatch.ts';
import { alarmEvent } from '../examples/incident/alarm-events.ts';
import { pagerDutyDelivery, slackDelivery } from '../examples/incident/deliveries.ts';
import { startSlackMock } from '../examples/incident/slack-mock.ts';
import { SECRETS } from '../webhooks/deliveries.ts';
import { driverOf, MINUTE_MS } from './driver.ts';
import { deploy } from './harness/deploy.ts';
import { synthesize } from './harness/synthesize.ts';

const FLOW = 'incident/on-call';

const loadApp = () => import('../../bin/incident.ts');
const [slack, cloudWatch] = await Promise.all([startSlackMock(), startCloudWatch()]);
const standIns = { SLACK_API_URL: slack.url, AWS_ENDPOINT_URL_CLOUDWATCH: cloudWatch.url };
const stack = driverOf(await deploy(await synthesize(loadApp), standIns));
afterAll(() => Promise.all([stack.close(), slack.close(), cloudWatch.close()]));
afterEach(stack.expectNoFaults);

// The harness writes the body as JSON again, which gives the bytes that were signed.
const deliver = (channel, { body, headers }) =>
  stack.request('POST', `/hooks/${FLOW}/${channel}`, JSON.parse(body), { caller: null, headers });

async function raiseAlarm(alarm) {
  stack.aws.publishEvent(alarmEvent(alarm));
  await stack.aws.idle();
}

function fillSecrets() {
  const values = {
    PagerDutyWebhookSecret: SECRETS.PAGERDUTY_WEBHOOK_SECRET,
    SlackSigningSecret: SECRETS.SLACK_SIGNING_SECRET,
    SlackBotToken: 'bot-token',
  };
  for (const [name, value] of Object.entries(values))
    stack.aws.setSecret(stack.template.get(name).ref, value);
}

test('the AwsSolutions pack passes', async () => {
  const { app } = await loadApp();

  expect(new AwsSolutionsChecks(app).validateScope(app).violations).toEqual([]);
});

// Local CloudWatch is outside the harness, so IAM is asked here.
test.each(['GetMetricData', 'DescribeAlarms'])('the steps may call %s', async (action) => {
  const principal = stack.template.get(stack.functionId('steps')).Role;

  expect(await stack.iam.allows({ principal, action: `cloudwatch:${action}`, resource: '*' })).toBe(true);
});

test('with its secrets still empty, it refuses webhooks, and a branch runs without Slack', async () => {
  await stack.start('incident/quiet');
  expect((await deliver('pagerduty', pagerDutyDelivery('01A'))).status).toBe(401);

  await stack.post('incident/quiet/events/pagerduty', { alertId: 'Q1', severity: 'high', service: 'cart' });
  const { child } = (await stack.get('incident/quiet')).steps.find(({ status }) => status === 'waiting');
  await stack.post(`${child.choice}/${child.id}/events/resolve`);

  expect(await stack.get('incident/quiet')).toMatchObject({ round: 2, previousOutcome: 'resolved' });
  expect(slack.messages).toEqual([]);
});

test('each branch runs from its alert through acknowledge and resolve to its postmortem', async () => {
  fillSecrets();
  await stack.advanceTo(stack.nowMs() + MINUTE_MS);
  await stack.start(FLOW);
  const alerts = {
    P1: () => deliver('pagerduty', pagerDutyDelivery('01B')),
    P2: () => deliver('slack', slackDelivery(stack.nowMs())),
    P3: () => raiseAlarm({ reasonData: { recentDatapoints: [260], recentUpperThresholds: [200] } }),
  };

  for (const [priority, alert] of Object.entries(alerts)) {
    await alert();
    await stack.advanceTo(stack.nowMs() + 3 * MINUTE_MS);
    const { acknowledge, resolve } = slack.ways();
    for (const path of [acknowledge, resolve]) expect((await stack.request('POST', path)).status).toBe(200);

    const { postmortem } = (await stack.get(`${FLOW}/history`)).items.at(-1).steps.at(-1).output;
    expect(postmortem).toMatchObject({ priority, outcome: 'resolved' });
    expect(postmortem.runbook[0]).toBe('Firing alarms: none');
    expect(postmortem.timeline.map(({ text }) => text)).toContain('Acknowledged');
  }

  expect(stack.functions.size).toBe(6);
  expect(slack.saying('Anomaly in Shop/Latency: threshold 200, deviation 60')).not.toEqual([]);
  expect(slack.saying('Diagnostic: back to normal')).toMatchObject([{ authorization: 'Bearer bot-token' }]);
});

test("an alarm that clears, and Auto Scaling's own, are no alerts", async () => {
  await stack.request('PUT', `/flows/${FLOW}`, {});
  const before = await stack.get(`${FLOW}/history`);

  await raiseAlarm({ value: 'OK' });
  await raiseAlarm({ value: 'INSUFFICIENT_DATA' });
  await raiseAlarm({ alarmName: 'TargetTracking-table/carts-AlarmLow-1' });

  expect(await stack.get(`${FLOW}/history`)).toEqual(before);
});
