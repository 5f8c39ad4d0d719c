import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import type { Engine } from '../../engine/ports.ts';
import { sendBatch } from '../../engine/send-batch.ts';
import { isRefusal } from '../../input/refusal.ts';
import type { Consumer } from './consumer.ts';
import { readEventMessage } from './event-message.ts';
import { processQueueBatch } from './queue-batch.ts';

/** The events of a batch race as one, and each message is then acknowledged or not by its own result. */
export async function processEventBatch(
  consumer: Consumer,
  engine: Engine,
  event: SQSEvent,
): Promise<SQSBatchResponse> {
  const readings = new Map(event.Records.map((record) => [record, readEventMessage(engine.catalog, record)]));
  const all = [...readings.values()].flat();
  for (const notice of all.flatMap(({ ignored = [] }) => ignored)) engine.report(notice);
  const errors = await sendBatch(
    engine,
    all.flatMap(({ requests }) => requests),
  );
  return processQueueBatch(consumer, event, async (record) => {
    const faults = (readings.get(record) ?? []).flatMap(({ requests, error }) =>
      error
        ? [error]
        : requests.filter((request) => errors.has(request)).map((request) => errors.get(request)),
    );
    // A message with a passing fault comes again, and is dead-lettered only when refusals alone are left.
    if (faults.length > 0) throw faults.find((fault) => !isRefusal(fault)) ?? faults[0];
  });
}
