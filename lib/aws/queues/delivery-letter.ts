import { gunzipSync, gzipSync } from 'node:zlib';
import type { Heard } from '../../engine/ports.ts';
import { orRefuse } from './as-refusal.ts';
import { toMessage } from './job-message.ts';

// No job starts like this.
const OPENING = '{"delivery":';

/** A refused webhook delivery as a message. Its body is packed, since it may be larger than a message, or not text. */
export function deliveryLetter({ delivery: { receivedAtMs, headers, body }, ...address }: Heard): string {
  return toMessage({
    delivery: { ...address, receivedAtMs },
    headers,
    body: gzipSync(body).toString('base64'),
  });
}

/** Nothing for any other message. */
export function readDeliveryLetter(message: string): Heard | undefined {
  if (!message.startsWith(OPENING)) return undefined;
  return orRefuse('The delivery cannot be read', () => {
    const { delivery, headers, body } = JSON.parse(message);
    const { receivedAtMs, ...address } = delivery;
    return { ...address, delivery: { receivedAtMs, headers, body: gunzipSync(Buffer.from(body, 'base64')) } };
  });
}

/** A message for showing. Of a delivery, that is only where it was going and when it came. */
export function withoutDelivery(message: string): string {
  return message.startsWith(OPENING) ? message.replace(/,"headers":.*/s, '}') : message;
}
