import { DeleteMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { SQSRecord } from 'aws-lambda';
import { clientSettings, HURRIED } from '../client-settings.ts';
import { required } from '../environment.ts';
import type { Runtime } from '../runtime.ts';
import { NAMESPACE } from '../telemetry/metric-names.ts';
import { errorFields, type Telemetry } from '../telemetry/telemetry.ts';
import { STOPPED_STEPS } from '../topology.ts';

const METRIC = {
  Namespace: NAMESPACE,
  Dimensions: [['Deployment']],
  Metrics: [{ Name: STOPPED_STEPS, Unit: 'Count' }],
};

/** Takes the messages whose work is recorded, and the time when the invocation began. */
export type StopRunaway = (handled: readonly SQSRecord[], startedAtMs: number) => Promise<void>;

/**
 * Ends the process, which is the only way to stop a step that ignores its signal. Lambda would otherwise freeze the
 * step, and let it go on in a later invocation.
 */
export function runawayStopper(
  { environment, clientConfig, writeLine, endProcess }: Runtime,
  telemetry: Telemetry,
): StopRunaway {
  const QueueUrl = required(environment, 'stepQueueUrl');
  const Deployment = required(environment, 'deployment');
  return async (handled, startedAtMs) => {
    if (!endProcess) return;
    try {
      // Lambda deletes no message of an invocation that ends so, and one that came again would revive a failed hook.
      const client = new SQSClient(clientSettings(clientConfig, HURRIED));
      for (const { receiptHandle: ReceiptHandle } of handled)
        await client.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
    } catch (error) {
      telemetry.log('error', 'error', 'Message left for another try', errorFields(error));
    }
    // Lambda counts an error, under the time when the invocation began. The alarm takes this off that count.
    const _aws = { Timestamp: startedAtMs, CloudWatchMetrics: [METRIC] };
    writeLine(JSON.stringify({ _aws, Deployment, [STOPPED_STEPS]: 1 }));
    endProcess();
  };
}
