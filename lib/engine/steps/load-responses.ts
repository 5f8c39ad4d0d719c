import type { FlowRef } from '../../choice/state/flow.ts';
import type { Response } from '../../choice/state/panel.ts';
import { isChannel } from '../../choice/state/plan.ts';
import { decisionOf, type Round } from '../../choice/state/round.ts';
import { type ResponseView, responsesOf, responseView } from '../../choice/views/panel-view.ts';
import type { Json } from '../../input/json.ts';
import { isoTime } from '../../input/time.ts';
import type { Store } from '../ports.ts';

export type WholeResponse = ResponseView & { readonly payload: Json };

/** The answers that counted, with their payloads. Without recipients, that is the one that won. */
export async function loadResponses(store: Store, flow: FlowRef, round: Round): Promise<WholeResponse[]> {
  const winning = decisionOf(round)?.event;
  if (!round.panel) {
    if (!winning || !isChannel(winning.channel)) return [];
    const { by, channel, payload, receivedAtMs } = winning;
    return [{ by, channel, payload, receivedAt: isoTime(receivedAtMs) }];
  }
  const whole = async (response: Response): Promise<WholeResponse> => {
    const { eventId } = response;
    const event = eventId === winning?.eventId ? winning : (await store.load(flow, 'entry', eventId))?.event;
    if (!event) throw new Error(`The response "${eventId}" is no longer in the table.`);
    return { ...responseView(round, response), payload: event.payload };
  };
  return Promise.all(responsesOf(round).map(whole));
}
