import { awsDispatcher } from '../aws/queues/aws-dispatcher.ts';
import { consumerFor } from '../aws/queues/consumer.ts';
import { lambdaRuntime, type Runtime } from '../aws/runtime.ts';
import { processStreamBatch, type StreamHandler } from '../aws/table/stream-batch.ts';

export function createHandler(runtime: Runtime = lambdaRuntime): StreamHandler {
  const consumer = consumerFor(runtime);
  const dispatcher = awsDispatcher(runtime);
  return (event) => processStreamBatch(consumer, dispatcher, event);
}
