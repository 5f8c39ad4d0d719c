import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { toMessage } from '../../lib/aws/queues/job-message.ts';
import { scanItems } from '../../lib/aws/table/scan-items.ts';
import { repair } from '../../lib/engine/repair.ts';
import { sendTo } from './faults.ts';

/** Repairs as the command does, and waits for the jobs. */
export async function repairOf(world) {
  const client = new DynamoDBClient(world.aws.clientConfig);
  const pages = scanItems(client, world.resources.table, (error) => world.errors.push(error));
  await repair(pages, { start: (job) => sendTo(world, 'timers', toMessage(job)) });
  await world.idle();
}
