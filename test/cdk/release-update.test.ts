import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { Duration } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import { EventBus } from 'aws-cdk-lib/aws-events';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { DeferredChoice } from 'deferred-choice/cdk';
import { describe, expect, test } from 'vitest';
import { scratchDirectory } from '../support/scratch.ts';
import { checkOut, VERSIONS } from '../upgrade/releases.ts';
import { emptyStack, OFFER } from './offer-stack.ts';

// The properties that CloudFormation's reference lets an update change without replacing the resource.
// Only those that have changed since the release are listed: look a new one up before you add it.
const IN_PLACE = {
  'AWS::ApiGatewayV2::Stage': ['AccessLogSettings', 'RouteSettings'],
  'AWS::CloudWatch::Alarm': [
    'DatapointsToAlarm',
    'Dimensions',
    'EvaluationPeriods',
    'AlarmDescription',
    'MetricName',
    'Metrics',
    'Namespace',
    'Period',
    'Statistic',
    'Threshold',
  ],
  'AWS::CloudWatch::Dashboard': ['DashboardBody'],
  'AWS::DynamoDB::Table': ['SSESpecification'],
  'AWS::IAM::Policy': ['PolicyDocument'],
  'AWS::Lambda::EventSourceMapping': ['FilterCriteria', 'ParallelizationFactor', 'ScalingConfig'],
  'AWS::Lambda::Function': ['Code', 'Environment', 'Timeout', 'TracingConfig'],
  'AWS::Logs::LogGroup': ['KmsKeyId'],
  'AWS::SQS::Queue': ['KmsMasterKeyId', 'RedrivePolicy', 'SqsManagedSseEnabled', 'VisibilityTimeout'],
};

const released = {};
for (const version of VERSIONS) {
  const directory = scratchDirectory();
  checkOut(version, directory);
  released[version] = (await import(pathToFileURL(join(directory, 'lib/cdk/index.ts')).href)).DeferredChoice;
}

function templateOf(Construct, propsIn, id = 'Offers') {
  const { stack } = emptyStack();
  const offers = new Construct(stack, id, { ...OFFER, ...propsIn(stack) });
  for (const grant of ['grantStart', 'grantRespond', 'grantRead', 'grantOperate'])
    offers[grant](new Role(stack, grant, { assumedBy: new ServicePrincipal('ecs-tasks.amazonaws.com') }));
  return Template.fromStack(stack).toJSON();
}

/** What an update would remove, or change in a way that is not known to be in place. */
function lossesBetween(before, after): string[] {
  return Object.entries(before.Resources).flatMap(([id, { Type, Properties = {} }]) => {
    if (after.Resources[id]?.Type !== Type) return [id];
    const next = after.Resources[id].Properties ?? {};
    return Object.keys({ ...Properties, ...next })
      .filter((name) => !isDeepStrictEqual(Properties[name], next[name]) && !IN_PLACE[Type]?.includes(name))
      .map((name) => `${id}.${name}`);
  });
}

const none = () => ({});
const releasedOptions = (stack) => ({
  retention: Duration.days(30),
  eventBus: new EventBus(stack, 'Bus'),
  domain: {
    name: 'answers.example.com',
    certificate: Certificate.fromCertificateArn(
      stack,
      'Certificate',
      'arn:aws:acm:us-east-1:123456789012:certificate/c-1',
    ),
  },
});
const laterOptions = (stack) => ({
  encryptionKey: new Key(stack, 'Key'),
  tracing: true,
  stepsFunction: { maxConcurrency: 5 },
});
const allOptions = (stack) => ({ ...releasedOptions(stack), ...laterOptions(stack) });

const ACCESS_LOGS = ['OffersAccessLogs44C25073'];

describe.each([
  ['0.1.0', 'the defaults', none, none, ACCESS_LOGS],
  ['0.1.0', 'its options', releasedOptions, releasedOptions, ACCESS_LOGS],
  ['0.1.0', 'the new options added', none, laterOptions, ACCESS_LOGS],
  ['0.2.0', 'its options', allOptions, allOptions, []],
])('the stack of %s, with %s,', (version, _, propsBefore, propsAfter, lost) => {
  const before = templateOf(released[version], propsBefore);
  const after = templateOf(DeferredChoice, propsAfter);

  test("loses nothing but its choice's own alarms, and the access log group of 0.1.0, which is retained", () => {
    const isChoiceAlarm = (id) => /^Offers(DualActivation|FailedFlows|LateTimers)offer[0-9A-F]{8}$/.test(id);
    expect(lossesBetween(before, after).filter((id) => !isChoiceAlarm(id))).toEqual(lost);
    for (const id of lost) expect(before.Resources[id].DeletionPolicy).toMatch(/^Retain/);
  });

  test("keeps its outputs, and its callers' policies as they were", () => {
    const callers = ({ Resources }) => Object.entries(Resources).filter(([id]) => id.startsWith('grant'));

    expect(after.Outputs).toMatchObject(before.Outputs);
    expect(callers(before)).toHaveLength(8);
    expect(callers(after)).toEqual(callers(before));
  });
});

test('the comparison sees a renamed construct, and a changed key', () => {
  const before = templateOf(DeferredChoice, none);
  const rekeyed = structuredClone(before);
  rekeyed.Resources.OffersTableA42337B2.Properties.KeySchema.pop();

  expect(lossesBetween(before, templateOf(DeferredChoice, none, 'Quotes'))).toContain('OffersTableA42337B2');
  expect(lossesBetween(before, rekeyed)).toEqual(['OffersTableA42337B2.KeySchema']);
});
