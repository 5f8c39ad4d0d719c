import { receiveWebhook } from '../engine/webhooks/receive-webhook.ts';
import { routeWebhook } from '../engine/webhooks/route-webhook.ts';
import type { HttpRequest } from '../http/request.ts';
import { type HttpResponse, json, problem } from '../http/response.ts';

/** Every authentic delivery gets a 200, whatever its verdict: a provider takes anything else for a fault. */
export async function webhook(request: HttpRequest): Promise<HttpResponse> {
  const { engine, secrets, parameters, headers, body, receivedAtMs } = request;
  const { choice = '', id = '', channel = '' } = parameters;
  const answer = await receiveWebhook(engine, secrets, {
    choice,
    id,
    channel,
    delivery: { headers, body, receivedAtMs },
  });
  if (answer !== undefined) return json(200, answer);
  return problem(401, "The signature does not match a secret that is set for this channel's webhook.");
}

export async function routedWebhook(request: HttpRequest): Promise<HttpResponse> {
  const { engine, secrets, parameters, headers, body, receivedAtMs } = request;
  const endpoint = parameters.choice ?? '';
  const answer = await routeWebhook(engine, secrets, endpoint, { headers, body, receivedAtMs });
  if (answer !== undefined) return json(200, answer);
  return problem(401, 'The signature does not match a secret that is set for a webhook at this endpoint.');
}
