import type { Catalog } from '../../choice/definition/catalog.ts';
import type { Delivery } from '../../choice/definition/webhook.ts';
import { inBatchOrder } from '../../choice/race/priority.ts';
import { loadRecord } from '../load-record.ts';
import type { Engine, Secrets } from '../ports.ts';
import { deliver, IGNORED, type Listener, type WebhookAnswer } from './deliver.ts';
import { sortDelivery, type Target } from './sort-delivery.ts';

/** For the URL that routed channels share. Gives what to answer an authentic delivery, and nothing for any other. */
export function routeWebhook(
  engine: Engine,
  secrets: Secrets | undefined,
  endpoint: string,
  delivery: Delivery,
): Promise<WebhookAnswer | undefined> {
  return route(engine, secrets, listenersAt(engine.catalog, endpoint), delivery);
}

/** Gives each flow that the delivery names one event. */
export async function route(
  engine: Engine,
  secrets: Secrets | undefined,
  listeners: readonly Listener[],
  delivery: Delivery,
): Promise<WebhookAnswer | undefined> {
  const { isAuthentic, targets, answers, failures } = await sortDelivery(
    engine,
    secrets,
    listeners,
    delivery,
  );
  const taken = targets.filter(({ takers }) => takers.length > 0);
  const sends = taken.map((target) => deliverToFirst(engine, target, delivery));
  // One flow's failure holds up no other. The provider then sends it again, and those that have it see a repeat.
  await Promise.allSettled(sends);
  const verdicts = await Promise.all(sends);
  if (failures.length > 0) throw failures[0];

  if (verdicts.length <= 1) return isAuthentic ? (verdicts[0] ?? answers[0] ?? IGNORED) : undefined;
  return { verdicts: taken.map(({ choice, id }, index) => ({ choice, id, ...Object(verdicts[index]) })) };
}

function listenersAt(catalog: Catalog, endpoint: string): Listener[] {
  return [...catalog].flatMap(([choice, { definition }]) =>
    definition.channels.flatMap(({ name, webhook }) =>
      webhook?.routing?.endpoint === endpoint ? [{ choice, channel: name, webhook }] : [],
    ),
  );
}

/** First by the round's own order, which a deploy does not change. */
async function deliverToFirst(engine: Engine, target: Target, delivery: Delivery): Promise<WebhookAnswer> {
  const { choice, id, takers } = target;
  const round = takers.length > 1 ? (await loadRecord(engine.store, { choice, id })).round : undefined;
  const rivals = takers.map((taker) => ({ ...taker, receivedAtMs: delivery.receivedAtMs }));
  const [first] = inBatchOrder(rivals, round, engine.catalog.get(choice));
  return first ? deliver(engine, first, id, delivery) : IGNORED;
}
