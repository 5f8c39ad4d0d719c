import { Duration } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { expect, test } from 'vitest';
import { monthlyCosts } from '../bench/price/monthly-costs.ts';
import { offerStack } from './offer-stack.ts';

const { stack, offers } = offerStack((scope) => ({ alarmTopic: new Topic(scope, 'Pages') }));
const template = Template.fromStack(stack);
const alarms = Object.values(template.findResources('AWS::CloudWatch::Alarm')).map(
  (alarm) => alarm.Properties,
);

test('every alarm notifies the topic, and is quiet while nothing happens', () => {
  const [topic] = Object.keys(template.findResources('AWS::SNS::Topic'));
  expect(alarms).toHaveLength(offers.alarms.length);
  for (const alarm of alarms) {
    expect(alarm).toMatchObject({ AlarmActions: [{ Ref: topic }], TreatMissingData: 'notBreaching' });
  }
});

test.each([
  ['FailedFlows', 'Sum', 0],
  ['Faults', 'Sum', 0],
  ['InvocationsFailedToBeSentToDeadLetterCount', 'Sum', 0],
  ['TimerLateness', 'Maximum', 60_000],
  ['IteratorAge', 'Maximum', 60_000],
])('an alarm watches the %s', (metric, Statistic, Threshold) => {
  expect(alarms.filter((alarm) => alarm.MetricName === metric)).toMatchObject([
    { Statistic, Threshold, ComparisonOperator: 'GreaterThanThreshold' },
  ]);
});

test('an alarm watches the age of the event queue, and one that of its retry queue', () => {
  expect(alarms.filter((alarm) => alarm.MetricName === 'ApproximateAgeOfOldestMessage')).toMatchObject(
    [/^OffersEventQueue/, /^OffersEventRetryQueue/].map((id) => ({
      Statistic: 'Maximum',
      Threshold: 240,
      Dimensions: [{ Value: { 'Fn::GetAtt': [expect.stringMatching(id), 'QueueName'] } }],
    })),
  );
});

test.each([
  ['none', 0, [expect.stringMatching(/^(\d+) of \1 alarms notify nobody/)]],
  ['all but one', -1, [expect.stringMatching(/^1 of \d+ alarms notify nobody/)]],
  ['all', Infinity, []],
])('synthesis warns of silent alarms when the user gives %s an action', (_, count, warnings) => {
  const { stack, offers } = offerStack();
  const action = new SnsAction(new Topic(stack, 'Pages'));
  for (const alarm of offers.alarms.slice(0, count)) alarm.addAlarmAction(action);

  const found = Annotations.fromStack(stack).findWarning('*', Match.anyValue());
  expect(found.map(({ entry }) => entry.data)).toEqual(warnings);
});

test('no alarm is for one choice alone, so twelve choices have as many as one', () => {
  expect(JSON.stringify(alarms)).not.toMatch(/"Choice"|\boffer\b/);
  expect(JSON.stringify(template.findResources('AWS::CloudWatch::Dashboard'))).toContain('offer: failures');
});

test('the fixed cost is under $13 a month', () => {
  const costs = monthlyCosts((type) => Object.values(template.findResources(type)));

  expect(costs.reduce((total, [, count, dollars]) => total + count * dollars, 0)).toBeLessThan(13);
});

test('each dead-letter queue has an alarm on its first message', () => {
  const deadLetterQueues = Object.entries(template.findResources('AWS::SQS::Queue'))
    .filter(([, queue]) => !queue.Properties.RedrivePolicy)
    .map(([id]) => id);
  const watched = alarms
    .filter((alarm) => alarm.MetricName === 'ApproximateNumberOfMessagesVisible' && alarm.Threshold === 0)
    .map((alarm) => alarm.Dimensions[0].Value['Fn::GetAtt'][0]);

  expect(deadLetterQueues).toHaveLength(4);
  expect(watched).toEqual(deadLetterQueues);
});

test.each([
  ['Activations', 'Sum'],
  ['WaitTime', 'p99'],
  ['DualActivations', 'Sum'],
  ['RejectedEvents', 'Sum'],
  ['TimerLateness', 'p99'],
  ['StepFailures', 'Sum'],
  ['FailedFlows', 'Sum'],
])('metric%s gives that metric', (metricName, statistic) => {
  expect(offers[`metric${metricName}`]('offer', { period: Duration.hours(1) })).toMatchObject({
    namespace: 'DeferredChoice',
    metricName,
    statistic,
    period: Duration.hours(1),
    dimensions: { Choice: 'offer' },
  });
});

test('a metric narrows to a channel or a verdict', () => {
  expect(offers.metricActivations('offer', { channel: 'timeout' }).dimensions?.Channel).toBe('timeout');
  expect(offers.metricRejectedEvents('offer', { verdict: 'lost' }).dimensions?.Verdict).toBe('lost');
});

test('a misspelt name is refused, with the right ones', () => {
  expect(() => offers.metricWaitTime('offers')).toThrow('There is no choice "offers". Use one of: offer.');
  expect(() => offers.metricActivations('offer', { channel: 'accepted' })).toThrow(
    '"offer" has no channel "accepted". Use one of: accept, reject, timeout, cancel.',
  );
});
