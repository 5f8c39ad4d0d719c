import { Duration, RemovalPolicy, Validations } from 'aws-cdk-lib';
import { Queue, QueueEncryption, type QueueProps } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import {
  EVENT_RECEIVES,
  EVENT_VISIBILITY_SECONDS,
  FUNCTIONS,
  type QueueReader,
  type QueueSet,
  TIMER_VISIBILITY_SECONDS,
  visibilitySeconds,
} from '../aws/topology.ts';
import { type DeferredChoiceProps, stepTimesOf } from './props.ts';

export type Queues = QueueSet<Queue>;

// A message keeps its age as it moves, so this leaves it at least a week as a dead letter.
const RETENTION = Duration.days(7);

export function createQueues(
  scope: Construct,
  { stepsFunction, encryptionKey: key, removalPolicy }: DeferredChoiceProps,
): Queues {
  const encryption = key
    ? { encryption: QueueEncryption.KMS, encryptionMasterKey: key }
    : { encryption: QueueEncryption.SQS_MANAGED };
  const queue = (id: string, props: QueueProps): Queue =>
    new Queue(scope, id, { ...encryption, enforceSSL: true, ...props });
  const deadLetterQueue = (id: string): Queue => queue(id, { retentionPeriod: Duration.days(14) });

  const deadLetters = {
    events: deadLetterQueue('EventDeadLetters'),
    timers: deadLetterQueue('TimerDeadLetters'),
    steps: deadLetterQueue('StepDeadLetters'),
    relay: deadLetterQueue('RelayDeadLetters'),
  };
  Validations.of(deadLetters.relay).acknowledge({
    id: 'AwsSolutions-SQS3',
    reason: 'This is a dead-letter queue itself: the failure destination of the stream.',
  });

  const source = (id: string, reader: QueueReader, hiddenSeconds: number): Queue =>
    queue(id, {
      visibilityTimeout: Duration.seconds(hiddenSeconds),
      retentionPeriod: RETENTION,
      deadLetterQueue: { queue: deadLetters[reader], maxReceiveCount: FUNCTIONS[reader].maxReceiveCount },
    });

  const retries = source('EventRetryQueue', 'events', visibilitySeconds(FUNCTIONS.events.timeoutSeconds));
  // Events move here while the deploy that adds this queue still runs. Only RETAIN keeps it if that deploy rolls back.
  // It has no name of its own, so one that is left behind blocks no later deploy.
  if (removalPolicy !== RemovalPolicy.DESTROY) retries.applyRemovalPolicy(RemovalPolicy.RETAIN);

  return {
    deadLetters,
    sources: {
      events: queue('EventQueue', {
        visibilityTimeout: Duration.seconds(EVENT_VISIBILITY_SECONDS),
        retentionPeriod: RETENTION,
        deadLetterQueue: { queue: retries, maxReceiveCount: EVENT_RECEIVES },
      }),
      retries,
      timers: source('TimerQueue', 'timers', TIMER_VISIBILITY_SECONDS),
      steps: source('StepQueue', 'steps', visibilitySeconds(stepTimesOf(stepsFunction).timeoutSeconds)),
    },
  };
}
