import { afterAll, expect, test } from 'vitest';
import { tagsFor } from '../../lib/aws/mail-tags.ts';
import { hookKey } from '../../lib/choice/state/keys.ts';
import { arnOf } from '../../lib/local/aws/account.ts';
import { driverOf } from './driver.ts';
import { functionsHolding, functionsWithSdk } from './harness/bundles.ts';
import { deploy } from './harness/deploy.ts';
import { surelyAllows } from './harness/iam.ts';
import { synthesize } from './harness/synthesize.ts';

const app = await synthesize(() => import('../email/app/app.ts'));
const stack = driverOf(await deploy(app));
afterAll(stack.close);

test('a plain offer is mailed, accepted by its link and confirmed, under grantSendEmail', async () => {
  await stack.start('offer/o-1', { input: { customer: 'ann@example.org', summary: 'Two tables' } });
  const [{ links }] = stack.aws.emails;

  const { body: page } = await stack.request('GET', new URL(links[0]).pathname, undefined, { caller: null });
  expect(page).toContain('Two tables');
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  await stack.request('POST', new URL(links[0]).pathname, '', { caller: null, headers });

  expect(await stack.get('offer/o-1')).toMatchObject({ outcome: 'accepted' });
  expect(stack.aws.emails).toMatchObject([
    { from: 'Café Nord <offers@example.com>', to: ['ann@example.org'], subject: 'Your offer' },
    { from: 'Café Nord <orders@shop.example.com>', subject: 'Your offer: Accepted' },
  ]);
  expect(JSON.stringify(stack.lines)).not.toContain('ann@');
  expect((await stack.iam.spareGrants()).filter((grant) => grant.includes('ses:'))).toEqual([]);
  stack.expectNoFaults();
});

test("a bounce comes back under the rule's own role, fails its hook, and raises no alarm", async () => {
  await stack.start('offer/o-2', { input: { customer: 'bob@example.org', summary: 'A chair' } });
  stack.aws.bounceEmail(stack.aws.emails.at(-1), { diagnostic: 'smtp; 550 5.1.1 user unknown' });
  await stack.aws.idle();

  expect(await stack.get('offer/o-2')).toMatchObject({
    status: 'waiting',
    hooks: [{ status: 'failed', error: expect.stringContaining('bob@example.org: smtp; 550') }],
  });
  const [{ detail }] = stack.aws.publishedEvents();
  expect(stack.template.all('AWS::SES::ConfigurationSetEventDestination')).toMatchObject([
    {
      ConfigurationSetName: detail.mail.tags['ses:configuration-set'][0],
      EventDestination: {
        Enabled: true,
        MatchingEventTypes: ['bounce', 'reject'],
        EventBridgeDestination: { EventBusArn: arnOf('events', 'event-bus/default') },
      },
    },
  ]);
  expect(JSON.stringify(stack.lines)).toContain('BouncedMails');
  expect(JSON.stringify(stack.lines)).not.toContain('bob@');
  stack.expectNoFaults();
});

test('the rule takes no bounce of another source, account or deployment', async () => {
  await stack.start('offer/o-3', { input: { customer: 'eve@example.org', summary: 'A lamp' } });
  const [real] = stack.aws.publishedEvents();
  const hook = {
    cause: 'armed',
    step: 'ask',
    round: 1,
    atMs: Date.parse((await stack.get('offer/o-3')).startedAt),
  };
  const flow = { choice: 'offer', id: 'o-3' };
  const source = { ...flow, round: 1, isHook: true, key: hookKey(flow, hook), turn: 1 };
  const statusAfter = async (mark, fields = {}) => {
    const tags = Object.fromEntries(tagsFor(mark, source).map(({ Name, Value }) => [Name, [Value]]));
    stack.aws.publishEvent({ ...real, detail: { ...real.detail, mail: { tags } }, ...fields });
    await stack.aws.idle();
    return (await stack.get('offer/o-3')).hooks[0].status;
  };
  const [mark] = real.detail.mail.tags['deferred-choice'];

  expect(await statusAfter('another')).toBe('completed');
  expect(await statusAfter(mark, { source: 'shop' })).toBe('completed');
  expect(await statusAfter(mark, { account: '210987654321' })).toBe('completed');
  expect(await statusAfter(mark)).toBe('failed');
});

test.each([
  ['steps', 'offers@example.com', true],
  ['steps', 'offers@example.org', false],
  ['steps', 'offers@notexample.com', false],
  ['api', 'offers@example.com', false],
])('whether the %s function may send from %s is %s', async (name, from, isAllowed) => {
  const need = {
    principal: stack.template.get(stack.functionId(name)).Role,
    action: 'ses:SendEmail',
    resource: arnOf('ses', `identity/${from.split('@')[1]}`),
    context: { 'ses:FromAddress': from },
  };

  expect(await surelyAllows(stack.iam.grants, need)).toBe(isAllowed);
});

test("SES's SDK is in the steps' bundle alone", () => {
  expect(functionsWithSdk(app, 'sesv2')).toEqual([stack.functionId('steps')]);
});

test('a deployment without Slack loads none of it', () => {
  for (const text of ['slack-reply', 'chat.postMessage', 'x-slack-signature', 'com.amazonaws.secretsmanager'])
    expect(functionsHolding(app, text)).toEqual([]);
});
