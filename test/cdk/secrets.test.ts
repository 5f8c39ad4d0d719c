import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { DeferredChoice } from 'deferred-choice/cdk';
import { expect, test } from 'vitest';
import { emptyStack, offerStack } from './offer-stack.ts';

const ALERTS = { choices: 'test/webhooks/choices.ts', steps: 'test/webhooks/steps.ts' };

const { stack } = emptyStack();
new DeferredChoice(stack, 'Alerts', {
  ...ALERTS,
  secrets: {
    PAGERDUTY_WEBHOOK_SECRET: new Secret(stack, 'Pages', { encryptionKey: new Key(stack, 'Key') }),
    SLACK_SIGNING_SECRET: Secret.fromSecretNameV2(stack, 'Chat', 'slack/signing'),
  },
});
const template = Template.fromStack(stack);

const holding = (source, type, text) =>
  Object.entries(source.findResources(type)).filter(([, resource]) =>
    JSON.stringify(resource).includes(text),
  );

test('only the api function may read the secrets and use their key', () => {
  const [[id, policy], ...others] = holding(template, 'AWS::IAM::Policy', 'secretsmanager:');
  const statements = Object(policy).Properties.PolicyDocument.Statement;
  const resourcesOf = (action) =>
    JSON.stringify(statements.filter(({ Action }) => Action === action).map(({ Resource }) => Resource));

  expect([id, others]).toEqual([expect.stringMatching(/^AlertsApi/), []]);
  expect(resourcesOf('secretsmanager:GetSecretValue')).toMatch(/"Ref":"Pages/);
  expect(resourcesOf('secretsmanager:GetSecretValue')).toContain(':secret:slack/signing-??????');
  expect(resourcesOf('kms:Decrypt')).toContain('"Key');
});

test('only the api function is told where the secrets are, and no value is in the template', () => {
  const functions = holding(template, 'AWS::Lambda::Function', 'SLACK_SIGNING_SECRET');

  expect(functions.map(([id]) => id)).toEqual([expect.stringMatching(/^AlertsApi/)]);
  expect(JSON.stringify(template.toJSON())).not.toContain('resolve:secretsmanager');
});

test('a choice with a webhook has an alarm on its first refused delivery, and one without has none', () => {
  const alarmsOf = (source) => holding(source, 'AWS::CloudWatch::Alarm', 'RefusedDeliveries');

  expect(alarmsOf(template).map(([, alarm]) => Object(alarm).Properties)).toMatchObject([
    {
      MetricName: 'RefusedDeliveries',
      Statistic: 'Sum',
      Threshold: 0,
      ComparisonOperator: 'GreaterThanThreshold',
      Dimensions: [{ Name: 'Deployment' }],
    },
  ]);
  expect(alarmsOf(Template.fromStack(offerStack().stack))).toEqual([]);
});

const PARTIAL = 'arn:aws:secretsmanager:eu-west-1:210987654321:secret:';

function withSlackSecret(secretIn) {
  const { stack: scope } = emptyStack();
  new DeferredChoice(scope, 'Alerts', { ...ALERTS, secrets: { SLACK_SIGNING_SECRET: secretIn(scope) } });
  return scope;
}

test.each([
  ['fromSecretNameV2', 'slack-signing-secret'],
  ['fromSecretPartialArn', `${PARTIAL}slack/signing`],
  ['fromSecretCompleteArn', `${PARTIAL}slack-signing-secret-a1B2c3`],
])('a secret imported with %s is asked for as %s', (importer, id) => {
  const scope = withSlackSecret((each) => Secret[importer](each, 'Chat', id));
  const [[, api]] = holding(Template.fromStack(scope), 'AWS::Lambda::Function', 'SLACK_SIGNING_SECRET');

  expect(JSON.parse(Object(api).Properties.Environment.Variables.DEFERRED_CHOICE_SECRETS)).toEqual({
    SLACK_SIGNING_SECRET: id,
  });
});

test('a partial ARN that would never be found stops the synthesis', () => {
  expect(() =>
    withSlackSecret((scope) => Secret.fromSecretPartialArn(scope, 'Chat', `${PARTIAL}slack-secret`)),
  ).toThrow('cannot find "slack-secret" by a partial ARN');
});

test('synthesis warns of a webhook whose secret is not given', () => {
  const scope = withSlackSecret((each) => new Secret(each, 'Chat'));

  const warning = Match.stringLikeRegexp('secrets lacks .*PAGERDUTY_WEBHOOK_SECRET');
  expect(Annotations.fromStack(scope).findWarning('*', warning)).toHaveLength(1);
});

test('a secret that no webhook uses stops the synthesis', () => {
  const { stack: scope } = emptyStack();
  const secrets = { SLACK_SECRET: new Secret(scope, 'Chat') };

  expect(() => new DeferredChoice(scope, 'Alerts', { ...ALERTS, secrets })).toThrow(
    /no webhook uses "SLACK_SECRET".*SLACK_SIGNING_SECRET/,
  );
});
