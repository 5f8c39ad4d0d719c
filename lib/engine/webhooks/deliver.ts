import type { Delivery, Reply, Webhook } from '../../choice/definition/webhook.ts';
import type { Verdict } from '../../choice/race/verdict.ts';
import { parseId } from '../../input/id.ts';
import type { Json } from '../../input/json.ts';
import { isRefusal } from '../../input/refusal.ts';
import { storable } from '../../input/storable.ts';
import type { Engine } from '../ports.ts';
import { sendEvent } from '../send-event.ts';
import { eventIn } from './read-delivery.ts';

/** A deployed channel with a webhook. */
export interface Listener {
  readonly choice: string;
  readonly channel: string;
  readonly webhook: Webhook;
}

export interface Ignored {
  readonly verdict: 'ignored';
  readonly reason?: string;
}

export type WebhookAnswer = Verdict | Ignored | Json;

export const IGNORED: Ignored = { verdict: 'ignored' };

/** Makes an authentic delivery an event of one flow. */
export async function deliver(
  engine: Engine,
  listener: Listener,
  id: string,
  delivery: Delivery,
): Promise<WebhookAnswer> {
  const { choice, channel, webhook } = listener;
  try {
    const event = eventIn(webhook, delivery);
    if (!event || 'reply' in event) return answerWithout(event);
    const { receivedAtMs } = delivery;
    return await sendEvent(engine, {
      choice,
      id: parseId(id, 'id'),
      channel,
      ...event,
      receivedAtMs,
      via: 'webhook',
      foundBy: webhook.routing && 'webhook',
    });
  } catch (error) {
    return dropRefused(engine, listener, id, error);
  }
}

/** For a delivery that holds no event for the channel. */
export function answerWithout(reply: Reply | undefined): WebhookAnswer {
  return reply ? storable(reply.reply, 'reply') : IGNORED;
}

/** A provider switches off a subscription that it sees refused, so the operator is told instead. */
export function dropRefused(
  engine: Engine,
  { choice, channel }: Listener,
  id: string | null,
  error: unknown,
): Ignored {
  if (!isRefusal(error) || error.code === 'put-off') throw error;
  engine.report({ event: 'refused', choice, id, round: null, channel, reason: error.loggable });
  return { verdict: 'ignored', reason: error.message };
}
