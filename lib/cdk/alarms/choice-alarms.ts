import { Duration } from 'aws-cdk-lib';
import { type Alarm, Stats } from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import type { ChoiceMetrics } from '../metrics.ts';
import { alarm } from './alarm.ts';

const MAX_LATENESS = Duration.minutes(1);

export function choiceAlarms(scope: Construct, metrics: ChoiceMetrics): Alarm[] {
  const { name } = metrics.choice;
  return [
    alarm(scope, `DualActivation-${name}`, {
      metric: metrics.metric('DualActivations'),
      above: 0,
      meaning: `A decision of "${name}" was replaced or erased, so a second branch may have run.`,
    }),
    alarm(scope, `FailedFlows-${name}`, {
      metric: metrics.metric('FailedFlows'),
      above: 0,
      meaning: `A step of "${name}" has failed for good. Fix the cause, then retry the flow.`,
    }),
    alarm(scope, `LateTimers-${name}`, {
      metric: metrics.metric('TimerLateness', { statistic: Stats.MAXIMUM }),
      above: MAX_LATENESS.toMilliseconds(),
      meaning: `A deadline's timer of "${name}" ran more than ${MAX_LATENESS.toHumanString()} after it was due.`,
    }),
    ...(metrics.choice.secrets.length > 0 ? [refusedDeliveries(scope, metrics)] : []),
  ];
}

function refusedDeliveries(scope: Construct, metrics: ChoiceMetrics): Alarm {
  const { name } = metrics.choice;
  return alarm(scope, `RefusedDeliveries-${name}`, {
    metric: metrics.metric('RefusedDeliveries'),
    above: 0,
    meaning: `An authentic webhook delivery for "${name}" could not be made into an event.`,
  });
}
