import { CfnParameter, Duration } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Table } from 'aws-cdk-lib/aws-dynamodb';
import { Key } from 'aws-cdk-lib/aws-kms';
import { expect, test } from 'vitest';
import { offerStack } from './offer-stack.ts';

function propertiesWith(props) {
  const template = Template.fromStack(offerStack(props).stack);
  return (type: string, prefix = '') =>
    Object.entries(template.findResources(type))
      .filter(([id]) => id.startsWith(prefix))
      .map(([, { Properties }]) => Properties);
}

test('the key encrypts the table, all eight queues and both log groups', () => {
  const all = propertiesWith((stack) => ({ encryptionKey: new Key(stack, 'Key') }));

  expect([
    ...all('AWS::DynamoDB::Table').map(({ SSESpecification }) => SSESpecification.KMSMasterKeyId),
    ...all('AWS::SQS::Queue').map(({ KmsMasterKeyId }) => KmsMasterKeyId),
    ...all('AWS::Logs::LogGroup').map(({ KmsKeyId }) => KmsKeyId),
  ]).toEqual(Array(11).fill({ 'Fn::GetAtt': [expect.stringMatching(/^Key/), 'Arn'] }));
});

test('tracing is on in the five functions that serve flows', () => {
  const functions = propertiesWith(() => ({ tracing: true }))('AWS::Lambda::Function');

  expect(functions.flatMap(({ TracingConfig }) => TracingConfig ?? [])).toEqual(
    Array(5).fill({ Mode: 'Active' }),
  );
});

test("the cap is on the step queue's mapping alone, and its alarm allows for a step's time", () => {
  const all = propertiesWith(() => ({ stepsFunction: { maxConcurrency: 3, timeout: Duration.minutes(10) } }));

  expect(all('AWS::Lambda::EventSourceMapping').filter(({ ScalingConfig }) => ScalingConfig)).toMatchObject([
    {
      FunctionName: { Ref: expect.stringMatching(/^OffersSteps/) },
      ScalingConfig: { MaximumConcurrency: 3 },
    },
  ]);
  expect(all('AWS::CloudWatch::Alarm', 'OffersStepBacklog')).toMatchObject([{ DatapointsToAlarm: 15 }]);
});

test.each([
  [{ publicThrottle: { rateLimit: 200 } }, 200, 80],
  [{ throttle: { rateLimit: 10, burstLimit: 20 } }, 10, 20],
  [{ throttle: { rateLimit: 5000 } }, 25, 80],
])(
  'with %j, a public route takes %i a second and bursts of %i',
  (props, ThrottlingRateLimit, ThrottlingBurstLimit) => {
    const [{ RouteSettings }] = propertiesWith(() => props)('AWS::ApiGatewayV2::Stage');

    expect(RouteSettings['POST /hooks/{choice}/{id}/{channel}']).toEqual({
      ThrottlingRateLimit,
      ThrottlingBurstLimit,
    });
  },
);

test('the public rate cannot be left to deploy time, and the other can', () => {
  const withParameter = (prop: string) => () =>
    offerStack((stack) => ({
      [prop]: { rateLimit: new CfnParameter(stack, 'Rate', { type: 'Number' }).valueAsNumber },
    }));

  expect(withParameter('publicThrottle')).toThrow('publicThrottle.rateLimit cannot be a token');
  expect(withParameter('throttle')).not.toThrow();
});

test('a table without its stream is refused', () => {
  expect(() => offerStack((stack) => ({ table: Table.fromTableName(stack, 'Old', 'old') }))).toThrow(
    'table needs a stream',
  );
});

test.each([
  [['offers'], 'There is no choice "offers". Use one of: offer.'],
  [['*'], 'There is no choice "*".'],
  [[], 'choices must name a choice.'],
])('a grant for the choices %j is refused', (choices, message) => {
  const { offers } = offerStack();

  expect(() => offers.grantRead(offers.stepsFunction, { choices })).toThrow(message);
});
