import { afterAll, expect, test } from 'vitest';
import { buttonsOf, SIGNING_SECRET, startWorkspace, TOKEN, textsOf } from '../slack/workspace.ts';
import { driverOf } from './driver.ts';
import { functionsHolding } from './harness/bundles.ts';
import { deploy } from './harness/deploy.ts';
import { synthesize } from './harness/synthesize.ts';

const app = await synthesize(() => import('../../examples/recipes/email-or-slack/app.ts'));
const slack = await startWorkspace(Date.now);
const stack = driverOf(await deploy(app, { SLACK_API_URL: slack.url }));
afterAll(() => Promise.all([stack.close(), slack.close()]));
const secretOf = (name) =>
  stack.template.all('AWS::SecretsManager::Secret').find((each) => each.name.startsWith(name)).ref;

test('a release is asked about in Slack, approved by two clicks, and told', async () => {
  stack.aws.setSecret(secretOf('BotToken'), TOKEN);
  stack.aws.setSecret(secretOf('SigningSecret'), SIGNING_SECRET);
  await stack.start('release/r-1', { input: { version: '2.0' } });

  for (const name of ['lead', 'ops']) {
    const message = slack.messageTo(name);
    const { body, headers } = slack.click(message, buttonsOf(message)[1], `U0${name.toUpperCase()}`);
    expect(await stack.request('POST', '/hooks/slack', body, { caller: null, headers })).toEqual({
      status: 200,
      body: '',
    });
    expect(textsOf(message).join()).toContain('was recorded');
  }

  expect(await stack.get('release/r-1')).toMatchObject({ outcome: 'approved' });
  stack.expectNoFaults();
});

test.each([
  ['BotToken', ['steps']],
  ['SigningSecret', ['api']],
])('the secret %s can be read by %s alone', async (secret, readers) => {
  const allowed = [];
  for (const name of ['api', 'events', 'timers', 'relay', 'steps', 'check']) {
    const principal = stack.template.get(stack.functionId(name)).Role;
    const need = { principal, action: 'secretsmanager:GetSecretValue', resource: secretOf(secret) };
    if (await stack.iam.allows(need)) allowed.push(name);
  }

  expect(allowed).toEqual(readers);
});

test('only the API and the steps hold code for Slack', () => {
  expect(functionsHolding(app, 'slack-reply').sort()).toEqual(['api', 'steps'].map(stack.functionId).sort());
});
