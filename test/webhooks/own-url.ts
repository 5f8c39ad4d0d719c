import { standardWebhooks } from 'deferred-choice';
import { Webhook } from 'standardwebhooks';
import { SECRETS } from './deliveries.ts';

export const environment = { WEBHOOK_SECRET: SECRETS.WEBHOOK_SECRET };

export const webhook = standardWebhooks({ filter: () => true, payload: ({ data }) => data as never });

/** A delivery that is signed at the world's present time. */
export function deliver(world, flow, channel, data, id) {
  const body = JSON.stringify({ data });
  const now = new Date(world.clock.nowMs());
  return world.request('POST', `/hooks/${flow}/${channel}`, body, {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(SECRETS.WEBHOOK_SECRET).sign(id, now, body),
  });
}
