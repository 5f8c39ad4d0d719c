import { expect, test } from 'vitest';
import { AwsError } from '../../lib/local/aws/local-aws.ts';
import { inject, isAction, refuse } from '../support/faults.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../support/world.ts';
import { FLOW, startAlerts } from './alerts.ts';
import { deliver, fromPagerDuty, fromStandard, hexHmac, pagerDutyBody } from './deliveries.ts';

const NAME = 'PAGERDUTY_WEBHOOK_SECRET';
const isRead = isAction('GetSecretValue');

async function startWithSecrets(environment) {
  const world = await startAlerts(
    {},
    { environment: { [NAME]: '', [`${NAME}_PREVIOUS`]: '', ...environment } },
  );
  const statusOf = async (secret) =>
    (await deliver(world, FLOW, fromPagerDuty(pagerDutyBody('p-1', 'pagey.ping'), { secret }))).status;
  const statuses = async (...secrets) => {
    const found = [];
    for (const secret of secrets) found.push(await statusOf(secret));
    return found;
  };
  return Object.assign(world, { statuses });
}

test.each([
  ['no secret', {}],
  ['a blank secret', { [NAME]: ' \n' }],
])('with %s, every delivery is refused until one is set', async (_what, environment) => {
  const world = await startWithSecrets(environment);
  expect(await world.statuses('', 'undefined', ' \n', 'new')).toEqual([401, 401, 401, 401]);
  expect(world.logs('error')).toMatchObject([{ level: 'ERROR', secret: NAME }]);

  world.aws.setSecret(NAME, 'new\n');
  await world.pass(5 * SECOND);

  expect(await world.statuses('new', 'wrong')).toEqual([200, 401]);
  expect(world.metric('Faults')).toEqual([1]);
});

test('a Standard Webhooks secret that decodes to no key takes no signature', async () => {
  const world = await startWithSecrets({ WEBHOOK_SECRET: 'whsec_' });
  const delivery = fromStandard({});
  const signed = `msg_1.${delivery.headers['webhook-timestamp']}.${delivery.body}`;
  const signature = `v1,${Buffer.from(hexHmac('', signed), 'hex').toString('base64')}`;

  expect((await deliver(world, FLOW, delivery, { 'webhook-signature': signature })).status).toBe(401);
});

test('after a rotation both values pass for a day, and no earlier one does', async () => {
  const world = await startWithSecrets({ [`${NAME}_PREVIOUS`]: 'first', [NAME]: 'second' });
  expect(await world.statuses('first', 'second', 'third')).toEqual([200, 200, 401]);

  world.aws.setSecret(NAME, 'third');
  await world.pass(5 * SECOND);
  expect(await world.statuses('third', 'second', 'first')).toEqual([200, 200, 401]);

  await world.pass(DAY);
  expect(await world.statuses('second', 'third')).toEqual([401, 200]);
});

test('good deliveries cost one look in five minutes, and forged ones one in five seconds', async () => {
  const world = await startWithSecrets({ [NAME]: 'good' });
  const isLook = (call) => isRead(call) && call.input.VersionStage === 'AWSCURRENT';
  const looks = inject(world, isLook, (proceed) => proceed());
  const looksAfter = async (pauseMs, secret) => {
    await world.pass(pauseMs);
    await world.statuses(secret, secret, secret);
    return looks.hits;
  };

  expect(await looksAfter(0, 'good')).toBe(1);
  expect(await looksAfter(5 * MINUTE - 1, 'good')).toBe(1);
  expect(await looksAfter(1, 'good')).toBe(2);
  expect(await looksAfter(5 * SECOND - 1, 'forged')).toBe(2);
  expect(await looksAfter(1, 'forged')).toBe(3);
});

test('in an outage the last values serve for an hour, and any other delivery is asked to come again', async () => {
  const world = await startWithSecrets({ [NAME]: 'good' });
  await world.statuses('good');
  const fault = inject(world, isRead, refuse);

  await world.pass(HOUR - 1);
  expect(await world.statuses('good', 'perhaps-new')).toEqual([200, 503]);
  expect(world.metric('Faults')).toEqual([1, 1]);
  await world.pass(1);
  expect(await world.statuses('good')).toEqual([503]);

  fault.end();
  expect(await world.statuses('good', 'perhaps-new')).toEqual([200, 401]);
});

test('a secret that is scheduled for deletion passes nothing, and is a fault', async () => {
  const world = await startWithSecrets({ [NAME]: 'good' });
  await world.statuses('good');
  inject(world, isRead, () =>
    Promise.reject(new AwsError('InvalidRequestException', 'Marked for deletion.')),
  );

  await world.pass(5 * MINUTE);

  expect(await world.statuses('good')).toEqual([401]);
  expect(world.metric('Faults')).toEqual([1]);
});
