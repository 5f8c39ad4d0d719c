import { type Delivery, isNoEvent, type NoEvent, type Webhook } from '../../choice/definition/webhook.ts';
import { parseBody } from '../../input/body.ts';
import { digest } from '../../input/digest.ts';
import { parseId } from '../../input/id.ts';
import type { Json } from '../../input/json.ts';
import { isRefusal, Refusal } from '../../input/refusal.ts';
import { storable } from '../../input/storable.ts';
import type { EventRequest } from '../send-event.ts';

// Once a delivery is known to be authentic, the user's code runs on it only here.

// Stored event ids were hashed by this rule. Under another, a provider's retry would count a second time.
const KEPT_AS_IT_IS = /^(?!\.+$)[A-Za-z0-9._:@=~-]{1,128}$/;

/** The flow that a delivery names, if the channel's filter passes it. */
export function flowNamedBy(webhook: Webhook, delivery: Delivery): { readonly id: string } | NoEvent {
  const address = orRefuse(() => webhook.routing?.addressOf(bodyOf(webhook, delivery), delivery));
  if (isNoEvent(address)) return checked(address);
  const { flowId, isWanted } = address;
  if (!isWanted) return undefined;
  if (isMissing(flowId)) return { skipped: 'The filter passes it, but the flowId gives nothing.' };
  return { id: parseId(Number.isSafeInteger(flowId) ? String(flowId) : flowId, 'flowId') };
}

interface Found {
  readonly eventId: string;
  map(): Pick<EventRequest, 'payload' | 'by'>;
}

export function eventIn(webhook: Webhook, delivery: Delivery): Found | NoEvent {
  const reading = orRefuse(() => webhook.read(bodyOf(webhook, delivery), delivery));
  if (isNoEvent(reading)) return checked(reading);
  return {
    eventId: eventIdFrom(reading.eventId),
    map: () => orRefuse(() => ({ payload: (reading.payload ?? {}) as Json, by: reading.by })),
  };
}

export function needsEmptyAnswer(webhook: Webhook, delivery: Delivery): boolean {
  try {
    return webhook.needsEmptyAnswer?.(delivery) === true;
  } catch {
    // A body that cannot be parsed is a dead letter by now, and the answer says why.
    return false;
  }
}

// Lambda bounds its size, and only the filter can tell whether a large one matters.
function bodyOf(webhook: Webhook, delivery: Delivery): Json {
  return webhook.parse ? webhook.parse(delivery) : parseBody(delivery.body, Infinity);
}

function checked(read: NoEvent): NoEvent {
  return read && 'reply' in read ? { reply: storable(read.reply, 'reply') } : read;
}

function orRefuse<Value>(run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    if (isRefusal(error)) throw error;
    const loggable = `The webhook's filter or mapping threw a ${(error as Error)?.name}`;
    throw new Refusal('invalid', `${loggable}: ${(error as Error)?.message}`, { loggable });
  }
}

function eventIdFrom(given: unknown): string {
  if (isMissing(given)) throw new Refusal('malformed', 'The delivery has no id.');
  if (typeof given === 'string' && KEPT_AS_IT_IS.test(given)) return given;
  return digest(typeof given === 'object' ? storable(given, "delivery's id") : given);
}

function isMissing(id: unknown): boolean {
  return id === undefined || id === null || id === '';
}
