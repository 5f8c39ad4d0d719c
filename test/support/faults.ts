import { DeleteMessageCommand, SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { expect } from 'vitest';
import { AwsError, DroppedReply } from '../../lib/local/aws/local-aws.ts';
import { receiptHandleOf } from '../../lib/local/aws/sqs/message.ts';

/** An error that the SDK does not retry, so it stands for one that outlasts the SDK's retries. */
export const outage = () => new AwsError('Outage', 'The service is down.');

export const isAction = (name) => (call) => call.action === name;

export const isWinningWrite = ({ action, input }) => action === 'UpdateItem' || Boolean(input.Item?.winner);

/** Gives the matching calls to `fault` until it has had `times` of them, or is ended. */
export function inject(world, matches, fault, times = Infinity) {
  const injected = { hits: 0, end: () => world.intercept((_call, proceed) => proceed()) };
  world.intercept((call, proceed) => {
    if (injected.hits >= times || !matches(call)) return proceed();
    injected.hits++;
    return fault(proceed);
  });
  return injected;
}

export function refuse() {
  throw outage();
}

export async function loseReply(proceed) {
  await proceed();
  throw new DroppedReply();
}

export function sendTo(world, queue, MessageBody) {
  const QueueUrl = world.resources.queues[queue].url;
  return new SQSClient(world.aws.clientConfig).send(new SendMessageCommand({ QueueUrl, MessageBody }));
}

export function removeFrom(world, queue, message) {
  const input = { QueueUrl: world.resources.queues[queue].url, ReceiptHandle: receiptHandleOf(message) };
  return new SQSClient(world.aws.clientConfig).send(new DeleteMessageCommand(input));
}

export const queued = (world, queue) => world.aws.messages(world.resources.queues[queue]);

/** The alarm on `Faults` belongs to the deployment, so it sees only a metric without further dimensions. */
export function expectFault(world, event, fields) {
  expect(world.logs(event)).toContainEqual(expect.objectContaining(fields));
  const published = world.lines.filter((line) => line._aws && 'Faults' in line);
  expect(published).toHaveLength(world.logs('overtaken').length + world.logs('definition-gone').length);
  for (const { _aws } of published) expect(_aws.CloudWatchMetrics[0].Dimensions).toEqual([['Deployment']]);
}
