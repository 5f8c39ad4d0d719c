import { GetQueueAttributesCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { Queues } from '../../choice/race/close-round.ts';
import type { Clock } from '../../engine/clock.ts';
import type { EventQueue } from '../../engine/ports.ts';
import { errorFields, type Telemetry } from '../telemetry/telemetry.ts';

// A healthy queue may show a backlog for a moment, which would cost the timeout a further look.
const SAMPLES = 4;
const BETWEEN_SAMPLES_MS = 400;

export interface EventQueueSettings {
  readonly client: SQSClient;
  readonly url: string;
  readonly retryUrl: string;
  readonly clock: Clock;
  readonly telemetry: Telemetry;
}

/** For one batch of timers, which all share a look. */
export function eventQueueFor({ client, url, retryUrl, clock, telemetry }: EventQueueSettings): EventQueue {
  let last: { readonly atMs: number; readonly queues: Promise<Queues> } | undefined;

  // A message that its sender delayed is left out, or one with a long delay would hold up every timeout.
  async function count(QueueUrl: string): Promise<{ visible: number; inFlight: number }> {
    const { Attributes = {} } = await client.send(
      new GetQueueAttributesCommand({
        QueueUrl,
        AttributeNames: ['ApproximateNumberOfMessages', 'ApproximateNumberOfMessagesNotVisible'],
      }),
    );
    return {
      visible: Number(Attributes.ApproximateNumberOfMessages),
      inFlight: Number(Attributes.ApproximateNumberOfMessagesNotVisible),
    };
  }

  // In the order in which a message moves, so that it cannot slip between the two counts.
  async function sample(): Promise<Queues> {
    const events = await count(url);
    if (!(events.visible <= events.inFlight)) return 'backlog';
    const retries = await count(retryUrl);
    if (retries.visible + retries.inFlight !== 0) return 'retrying';
    return events.inFlight === 0 ? 'empty' : 'flowing';
  }

  async function look(): Promise<Queues> {
    const untilMs = clock.nowMs() + SAMPLES * BETWEEN_SAMPLES_MS;
    let queues = await sample();
    for (let taken = 1; taken < SAMPLES && queues === 'backlog' && clock.nowMs() < untilMs; taken++) {
      await clock.sleep(BETWEEN_SAMPLES_MS);
      const next = await sample();
      // Counts may lag, so one that shows nothing does not outvote one that showed a message.
      queues = next === 'empty' ? 'flowing' : next;
    }
    return queues;
  }

  // Taken as a backlog, so that the grace still ends if the counts never come.
  function onFailure(error: unknown): Queues {
    const message = 'The event queue could not be counted, so timeouts wait';
    telemetry.log('error', 'error', message, errorFields(error));
    return 'backlog';
  }

  return {
    look(fromMs): Promise<Queues> {
      if (!last || last.atMs < fromMs) last = { atMs: clock.nowMs(), queues: look().catch(onFailure) };
      return last.queues;
    },
  };
}
