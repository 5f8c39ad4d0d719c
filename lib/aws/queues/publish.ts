import { type EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import type { PublishJob } from '../../choice/state/job.ts';

export interface BusSettings {
  readonly client: EventBridgeClient;
  readonly bus: string;
  readonly deployment: string;
}

export async function publish(
  { client, bus, deployment }: BusSettings,
  { type, detail }: PublishJob,
): Promise<void> {
  const Detail = JSON.stringify({ deployment, ...detail });
  const { Entries = [] } = await client.send(
    new PutEventsCommand({
      Entries: [{ EventBusName: bus, Source: 'deferred-choice', DetailType: type, Detail }],
    }),
  );
  // A refused entry comes back under a 200.
  const [entry] = Entries;
  if (!entry?.EventId)
    throw new Error(`EventBridge refused the event: ${entry?.ErrorCode} ${entry?.ErrorMessage}`);
}
