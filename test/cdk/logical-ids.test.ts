import { Template } from 'aws-cdk-lib/assertions';
import { expect, test } from 'vitest';
import { offerStack } from './offer-stack.ts';

// CloudFormation replaces a resource whose logical id changes. Users would lose their flows, queued events and
// timers on the next deploy, so a failure here calls for restoring the construct's ids, never for new values.

const template = Template.fromStack(offerStack().stack);

test.each([
  ['AWS::DynamoDB::Table', ['OffersTableA42337B2']],
  [
    'AWS::SQS::Queue',
    [
      'OffersEventDeadLetters6DD8E700',
      'OffersEventQueueDAFB4C3A',
      'OffersEventRetryQueue17CE4D64',
      'OffersRelayDeadLetters5D157FAB',
      'OffersStepDeadLettersFE896EAB',
      'OffersStepQueueFAFFD9CB',
      'OffersTimerDeadLetters7583EA7B',
      'OffersTimerQueue1E50F368',
    ],
  ],
  ['AWS::Scheduler::ScheduleGroup', ['OffersSchedulesGroupF84DF38D']],
  ['AWS::ApiGatewayV2::Api', ['OffersGatewayApiC700EB4F']],
  ['AWS::Logs::LogGroup', [expect.stringMatching(/^OffersGatewayAccessLogs/), 'OffersLogs7C837951']],
  [
    'AWS::Lambda::Function',
    [
      'OffersApiFunctionA680E343',
      // CloudFormation refuses to give a custom resource another function.
      'OffersCheckFunction3099929E',
      'OffersEventsFunction4287F46D',
      'OffersRelayFunctionF82861E5',
      'OffersStepsFunction315B984A',
      'OffersTimersFunction1A4E0857',
    ],
  ],
])('each %s keeps its logical id', (type, ids) => {
  expect(Object.keys(template.findResources(type)).sort()).toEqual(ids);
});

test('the table keeps its keys, and its indexes keep theirs', () => {
  const [{ Properties }] = Object.values(template.findResources('AWS::DynamoDB::Table'));
  const keysOf = ({ KeySchema }) => KeySchema.map(({ AttributeName }) => AttributeName);

  expect(keysOf(Properties)).toEqual(['pk', 'sk']);
  expect(Properties.GlobalSecondaryIndexes.map((index) => [index.IndexName, ...keysOf(index)])).toEqual([
    ['history', 'pk', 'order'],
    ['list', 'shard', 'start'],
  ]);
});

test('the role that waiting schedules name keeps its logical id', () => {
  expect(template.findResources('AWS::IAM::Role')).toHaveProperty('OffersSchedulesRole0FF24F75');
});

test.each([
  ['GETlinkschoiceidroundchanneltokenD74ACA4C', 'GET /links/{choice}/{id}/{round}/{channel}/{token}'],
  ['HEADlinkschoiceidroundchanneltokenB5904363', 'HEAD /links/{choice}/{id}/{round}/{channel}/{token}'],
  ['POSTlinkschoiceidroundchanneltoken98BBBF3A', 'POST /links/{choice}/{id}/{round}/{channel}/{token}'],
  ['POSThookschoiceidchannel8785D463', 'POST /hooks/{choice}/{id}/{channel}'],
])('the public route %s stays', (id, RouteKey) => {
  expect(template.findResources('AWS::ApiGatewayV2::Route')[`OffersGatewayApi${id}`]).toMatchObject({
    Properties: { RouteKey, AuthorizationType: 'NONE' },
  });
});
