import type { WebhookPorts } from '../engine/ports.ts';
import { HURRIED } from './client-settings.ts';
import { deliveryLetter } from './queues/delivery-letter.ts';
import { deadLetterSender, MAX_MESSAGE_BYTES } from './queues/send-dead-letter.ts';
import type { Runtime } from './runtime.ts';
import { telemetryFor } from './telemetry/telemetry.ts';
import { webhookSecrets } from './webhook-secrets.ts';

// A redrive adds attributes, which count toward a message's limit.
const MAX_LETTER_BYTES = MAX_MESSAGE_BYTES - 4096;

export function webhookPorts(runtime: Runtime): WebhookPorts {
  const sendDeadLetter = deadLetterSender(runtime, telemetryFor(runtime), HURRIED);
  return {
    secrets: webhookSecrets(runtime),
    async keep(refused, reason): Promise<void> {
      const body = deliveryLetter(refused);
      if (Buffer.byteLength(body) > MAX_LETTER_BYTES)
        throw new Error(
          'A refused delivery is too large for a dead letter, so its provider has to send it again.',
        );
      await sendDeadLetter({ body, reason, logged: { reason } });
    },
  };
}
