import type { Delivery } from '../../choice/definition/webhook.ts';
import type { FlowRef } from '../../choice/state/flow.ts';
import type { Engine, Secrets } from '../ports.ts';
import { answerWithout, dropRefused, type Listener, type WebhookAnswer } from './deliver.ts';
import { flowNamedBy, isSigned } from './read-delivery.ts';

/** A flow that a delivery names. */
export interface Target extends FlowRef {
  /** The channels whose filter passes it, in declared order. There may be none. */
  readonly takers: Listener[];
}

export interface Sorted {
  /** Whether it is signed with the secret of any of the channels. */
  isAuthentic: boolean;
  readonly targets: Target[];
  /** Replies to a handshake, and why a channel could not read it. */
  readonly answers: WebhookAnswer[];
  /** The error of each choice whose secrets could not be read. None of its flows is a target. */
  readonly failures: unknown[];
}

/** Asks each channel whose own secret signed the delivery which flow it is for. */
export async function sortDelivery(
  engine: Engine,
  secrets: Secrets | undefined,
  listeners: readonly Listener[],
  delivery: Delivery,
): Promise<Sorted> {
  const sorted: Sorted = { isAuthentic: false, targets: [], answers: [], failures: [] };
  for (const choice of new Set(listeners.map((listener) => listener.choice))) {
    try {
      const signed: Listener[] = [];
      // One after another, so that channels which share a secret share one read of it.
      for (const listener of listeners.filter((each) => each.choice === choice))
        if (await isSigned(secrets, listener.webhook, delivery)) signed.push(listener);
      for (const listener of signed) ask(engine, listener, delivery, sorted);
    } catch (error) {
      sorted.failures.push(error);
    }
  }
  return sorted;
}

function ask(engine: Engine, listener: Listener, delivery: Delivery, sorted: Sorted): void {
  sorted.isAuthentic = true;
  try {
    const named = flowNamedBy(listener.webhook, delivery);
    if (!named) return;
    if ('reply' in named) sorted.answers.unshift(answerWithout(named));
    else
      targetIn(sorted.targets, listener.choice, named.id).takers.push(...(named.isWanted ? [listener] : []));
  } catch (error) {
    sorted.answers.push(dropRefused(engine, listener, null, error));
  }
}

/** Adds the flow if it is not there yet. */
function targetIn(targets: Target[], choice: string, id: string): Target {
  const present = targets.find((target) => target.choice === choice && target.id === id);
  const target = present ?? { choice, id, takers: [] };
  if (!present) targets.push(target);
  return target;
}
