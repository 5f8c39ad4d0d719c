import { awsContext, storeSettings } from '../lib/aws/aws-context.ts';
import { required } from '../lib/aws/environment.ts';
import { consumerFor } from '../lib/aws/queues/consumer.ts';
import type { QueueHandler } from '../lib/aws/queues/queue-batch.ts';
import { processStepBatch } from '../lib/aws/queues/step-batch.ts';
import { lambdaRuntime, type Runtime } from '../lib/aws/runtime.ts';
import type { Implementations } from '../lib/choice/implementation/implement.ts';

export function createHandler(
  implementations: Implementations,
  runtime: Runtime = lambdaRuntime,
): QueueHandler {
  const consumer = consumerFor(runtime);
  const engine = {
    ...awsContext(storeSettings(runtime), consumer.telemetry),
    catalog: implementations.catalog,
  };
  const apiUrl = required(runtime.environment, 'url');
  const stepLimitMs = Number(required(runtime.environment, 'stepLimitMs'));
  return (event, invocation) => {
    const endsAtMs = runtime.clock.nowMs() + invocation.getRemainingTimeInMillis();
    return processStepBatch(consumer, { ...engine, implementations, apiUrl, stepLimitMs, endsAtMs }, event);
  };
}
