import type { EventBridgeSource } from '../../../lib/choice/definition/event-bridge.ts';
import type { FlowRef } from '../../../lib/choice/state/flow.ts';
import type { Channel, Request } from '../checker/history.ts';
import { payloadOf } from './answers.ts';

// Each choice has a source of its own on the bus, and each channel a detail type.

export function sourceOf(choice: string, { name, formerly = [] }: Channel): EventBridgeSource {
  return {
    pattern: { source: [choice], 'detail-type': [name, ...formerly] },
    flowId: ({ detail }) => detail.flow,
    payload: ({ detail }) => detail.payload,
    by: ({ detail }) => detail.by,
  };
}

/** The request as a rule puts it on the event queue. */
export function busEventOf({ choice, id: flowId }: FlowRef, request: Request): object {
  const { id, channel, by, flaw, note } = request;
  // Even turning this into text throws.
  const flow = flaw === 'invalid' && !note ? { toString: 1 } : flowId;
  return { id, source: choice, 'detail-type': channel, detail: { flow, by, payload: payloadOf(request) } };
}
