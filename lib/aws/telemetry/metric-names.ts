export const NAMESPACE = 'DeferredChoice';

/** A timer that is later than this raises an alarm. */
export const MAX_TIMER_LATENESS_MS = 60_000;

/**
 * A metric has the dimensions Deployment and Choice, unless it is `ofDeployment`.
 * One with `alsoBy` is published again with that third. A value over `alarmsAbove` is published for the whole
 * deployment too, so that one alarm serves every choice and a healthy deployment pays for no further metric.
 */
export const METRICS = {
  /** 1 for each decided round. `timeout` and `cancel` count as channels. */
  Activations: { unit: 'Count', alsoBy: 'Channel' },
  /** From arming to the winning event. */
  WaitTime: { unit: 'Milliseconds' },
  /** 0 for each decision, and 1 when a decision is replaced or erased. */
  DualActivations: { unit: 'Count' },
  /** 1 for each event that is lost, expired or unmatched. */
  RejectedEvents: { unit: 'Count', alsoBy: 'Verdict' },
  /** How long after it was due a deadline's timer first looked at the queues. */
  TimerLateness: { unit: 'Milliseconds', alarmsAbove: MAX_TIMER_LATENESS_MS },
  /** 1 for each failed attempt. */
  StepFailures: { unit: 'Count' },
  /** 1 for each mail of `email()` that SES took and did not deliver. */
  BouncedMails: { unit: 'Count' },
  FailedFlows: { unit: 'Count', alarmsAbove: 0 },
  /** 1 for each authentic webhook delivery that could not be made into an event. */
  RefusedDeliveries: { unit: 'Count', alarmsAbove: 0 },
  /** 1 for each rare fault, and each `error` line at that level. It names no choice, so its alarm outlives one that is removed. */
  Faults: { unit: 'Count', ofDeployment: true },
} as const;

export type MetricName = keyof typeof METRICS;
