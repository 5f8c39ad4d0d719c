import { deployedChannel } from '../../choice/definition/deployed.ts';
import type { Delivery } from '../../choice/definition/webhook.ts';
import type { FlowRef } from '../../choice/state/flow.ts';
import type { Engine, Secrets } from '../ports.ts';
import { deliver, type WebhookAnswer } from './deliver.ts';
import { isSigned } from './read-delivery.ts';
import { route } from './route-webhook.ts';

export interface WebhookRequest extends FlowRef {
  readonly channel: string;
  readonly delivery: Delivery;
}

/** For the URL of one flow's channel. Gives what to answer an authentic delivery, and nothing for any other. */
export async function receiveWebhook(
  engine: Engine,
  secrets: Secrets | undefined,
  request: WebhookRequest,
): Promise<WebhookAnswer | undefined> {
  const { choice, id, channel, delivery } = request;
  const webhook = deployedChannel(engine.catalog.get(choice), channel)?.webhook;
  if (!webhook) return undefined;
  const listener = { choice, channel, webhook };
  // No provider signs the URL, so a flow that the payload names comes before the one in the path.
  if (webhook.routing) return route(engine, secrets, [listener], delivery);
  return (await isSigned(secrets, webhook, delivery)) ? deliver(engine, listener, id, delivery) : undefined;
}
