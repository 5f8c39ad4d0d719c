import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { defineChoice, implement } from 'deferred-choice';
import { DynamoStore } from '../../lib/aws/table/dynamo-store.ts';
import { startWorld } from '../support/world.ts';
import { ALERTS } from './choices.ts';
import { SECRETS } from './deliveries.ts';

export const FLOW = 'alerts/a-1';

/** Channels `page`, `chat` and `probe` with these options, on a frozen clock. Its steps note each call. */
export async function startAlerts(options = {}, { environment = SECRETS as object } = {}) {
  const responses = [];
  const misses = [];
  const versionWith = (given) =>
    implement(defineChoice({ ...ALERTS, ...given } as typeof ALERTS), {
      respond: ({ id, round, winner, key }) => void responses.push({ id, round, key, ...winner }),
      noteMiss: ({ id, round, event, winner }) => void misses.push({ id, round, ...event, winner }),
    });
  const world = await startWorld(versionWith(options), { frozen: true, environment });
  const { aws, clock, resources } = world;
  const store = new DynamoStore({
    client: new DynamoDBClient(aws.clientConfig),
    table: resources.table,
    clock,
  });
  return Object.assign(world, {
    responses,
    misses,
    record: (id = 'a-1') => store.load({ choice: 'alerts', id }, 'flow'),
    deployWith: (given) => world.deploy(versionWith(given)),
    alert: (channel, eventId, flow = FLOW) => world.send(flow, channel, {}, eventId),
    verdicts: async (flow = FLOW) =>
      Object.fromEntries((await world.history(flow)).map(({ eventId, verdict }) => [eventId, verdict])),
  });
}

export const queuedAlert = (channel, eventId, id = 'a-1') => ({ choice: 'alerts', id, channel, eventId });

export const writes = (prefix) => (call) =>
  call.action === 'PutItem' && call.input.Item.sk.S.startsWith(prefix);
