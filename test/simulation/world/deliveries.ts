import type { Delivery } from '../../../lib/choice/definition/webhook.ts';
import type { Verdict } from '../../../lib/choice/race/verdict.ts';
import type { FlowRef } from '../../../lib/choice/state/flow.ts';
import type { Engine, Secrets, WebhookPorts } from '../../../lib/engine/ports.ts';
import { receiveWebhook, routeWebhook } from '../../../lib/engine/webhooks/receive-webhook.ts';
import { isRefusal } from '../../../lib/input/refusal.ts';
import type { Answer } from '../checker/history.ts';
import { ENDPOINT, type World } from '../runtime/world.ts';
import { answerOf, NO_PROOF, payloadOf } from './answers.ts';
import { listens, type Route, WEBHOOK_SECRET } from './provider.ts';
import type { Sendable } from './sendable.ts';

type Reply = Verdict & { readonly verdicts?: readonly (Verdict & FlowRef)[] };

/** A refused delivery is noted as a dead letter of each flow that it is for, and is not replayed. */
export function portsFor(
  world: World,
  secrets: Secrets,
  flows: readonly string[],
  call: number,
): WebhookPorts {
  return {
    secrets,
    async keep({ choice }): Promise<void> {
      world.count('delivery dead-lettered');
      for (const flow of flows.filter((each) => each.startsWith(`${choice}/`)))
        world.note(flow, { is: 'lettered', call });
    },
  };
}

/** Posts a provider's delivery. Gives what the reply says of each flow that it is for, in their order. */
export async function post(
  engine: Engine,
  ports: WebhookPorts,
  flows: readonly [FlowRef, ...FlowRef[]],
  request: Sendable,
  receivedAtMs: number,
): Promise<(Answer | undefined)[]> {
  const { id: eventId, channel = '', by, flaw, route } = request;
  const delivery: Delivery = {
    headers: { signature: flaw === 'forged' ? 'guess' : WEBHOOK_SECRET },
    body: Buffer.from(JSON.stringify({ eventId, payload: payloadOf(request), by, channel, flows })),
    receivedAtMs,
  };
  const [{ choice, id }] = flows;
  const isShared = route && !route.urlOf;
  const heard = flows.filter((flow) => listens(engine.catalog, flow.choice, channel));
  const replying = (
    isShared
      ? routeWebhook(engine, ports, ENDPOINT, delivery)
      : receiveWebhook(engine, ports, { choice, id: route?.urlOf ?? id, channel, delivery })
  ).then((answer) => answer?.body as Reply | undefined);

  // A delivery to a webhook that is gone reaches no flow, so its answer says nothing of one.
  const isKnown = (flow: FlowRef): boolean => heard.includes(flow);
  const answersTo = (reply: Reply | undefined): (Answer | undefined)[] =>
    flows.map((flow) => {
      if (!isKnown(flow)) return undefined;
      if (!reply) return NO_PROOF;
      const verdict = reply.verdicts?.find((each) => each.choice === flow.choice && each.id === flow.id);
      const own = verdict ?? (flow === (heard[0] ?? flow) ? reply : undefined);
      return own?.eventId ? answerOf(own) : { refused: 'ignored' };
    });
  return replying.then(answersTo, (error) => {
    // A 503 does not say which flow was put off, or whether the other has its event.
    if (isRefusal(error) && flows.length > 1) return [];
    throw error;
  });
}

export function countRouted(
  world: World,
  { id }: FlowRef,
  { urlOf }: Route,
  answers: readonly (Answer | undefined)[],
): void {
  const [first, second] = answers;
  if (first?.verdict === 'won' && !urlOf) world.count('win at the shared URL');
  if (first?.verdict === 'won' && urlOf && urlOf !== id) world.count("win at another flow's URL");
  if (!first?.verdict || !second?.verdict) return;
  world.count('delivery for two flows');
  if (first.duplicate !== second.duplicate) world.count('retry after a partial failure');
}
