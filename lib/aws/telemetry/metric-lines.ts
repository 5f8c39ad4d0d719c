import type { Measurement } from './measurements.ts';
import { METRICS, type MetricName, NAMESPACE } from './metric-names.ts';

/** In CloudWatch's embedded metric format, which gives every metric of a line all of that line's dimension sets. */
export function metricLines(
  { values, extra }: Measurement,
  deployment: string,
  choice: string | undefined,
  nowMs: number,
): object[] {
  const namesBySets = new Map<string, MetricName[]>();
  for (const name of Object.keys(values) as MetricName[]) {
    const sets = JSON.stringify(dimensionSetsOf(name, values[name] ?? 0, choice, extra));
    namesBySets.set(sets, [...(namesBySets.get(sets) ?? []), name]);
  }
  return [...namesBySets].map(([text, names]) => {
    const sets = (JSON.parse(text) as object[]).map((set) => ({ Deployment: deployment, ...set }));
    const Metrics = names.map((Name) => ({ Name, Unit: METRICS[Name].unit }));
    const CloudWatchMetrics = [{ Namespace: NAMESPACE, Dimensions: sets.map(Object.keys), Metrics }];
    const measured = Object.fromEntries(names.map((name) => [name, values[name]]));
    return Object.assign({ _aws: { Timestamp: nowMs, CloudWatchMetrics } }, ...sets, measured);
  });
}

/** Beside `Deployment`, so the empty set stands for the whole deployment. */
function dimensionSetsOf(name: MetricName, value: number, choice?: string, extra?: string): object[] {
  const metric = METRICS[name];
  if (!choice || 'ofDeployment' in metric) return [{}];
  return [
    { Choice: choice },
    ...('alsoBy' in metric && extra ? [{ Choice: choice, [metric.alsoBy]: extra }] : []),
    ...('alarmsAbove' in metric && value > metric.alarmsAbove ? [{}] : []),
  ];
}
