import offer from '../../../examples/offer/choices.ts';
import { METRICS } from '../../../lib/aws/telemetry/metric-names.ts';
import { REJECTIONS } from '../../../lib/cdk/metrics.ts';
import { CANCEL, TIMEOUT } from '../../../lib/choice/state/plan.ts';
import { sum } from '../statistics.ts';
import { PRICES } from './prices.ts';

// Five pollers, each with a long poll of 20 seconds, for 730 hours.
const EMPTY_RECEIVES_A_QUEUE = (5 * 730 * 3600) / 20;

function metricCount(): number {
  const values = { Channel: [...offer.plan.channels, TIMEOUT, CANCEL], Verdict: REJECTIONS };
  // The offer has no webhook and sends no mail.
  const { RefusedDeliveries: _refused, BouncedMails: _bounced, ...published } = METRICS;
  return sum(
    Object.values(published).map(
      (metric) => 1 + (values[metric.alsoBy]?.length ?? 0) + Number('alarmsAbove' in metric),
    ),
  );
}

/** What is billed for the offer's resources whatever their traffic, how many of it, and the dollars for each. */
export function monthlyCosts(resources): [string, number, number][] {
  const queues = resources('AWS::Lambda::EventSourceMapping').filter(
    ({ Properties }) => !Properties.StartingPosition,
  );
  // An alarm is billed for each metric that it reads.
  const alarmed = resources('AWS::CloudWatch::Alarm').map(
    ({ Properties }) => Properties.Metrics?.filter(({ MetricStat }) => MetricStat).length ?? 1,
  );
  return [
    ['Dashboards', resources('AWS::CloudWatch::Dashboard').length, 3],
    [`Metrics that the ${alarmed.length} alarms read`, sum(alarmed), 0.1],
    ['Queues that Lambda polls', queues.length, (EMPTY_RECEIVES_A_QUEUE * PRICES['SQS requests']) / 1e6],
    ['Metrics, at most', metricCount() + resources('AWS::Logs::MetricFilter').length, 0.3],
  ];
}
