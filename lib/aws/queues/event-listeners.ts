import type { Choice } from '../../choice/definition/choice-definition.ts';
import type { EventBridgeEvent, EventBridgeSource } from '../../choice/definition/event-bridge.ts';
import { compilePattern } from '../../input/pattern.ts';
import { storable } from '../../input/storable.ts';
import { orRefuse } from './as-refusal.ts';

/** The fields of our own message, not yet checked. */
export type MessageFields = Partial<
  Record<'choice' | 'id' | 'channel' | 'eventId' | 'payload' | 'by', unknown>
>;

type Listener = [channel: string, source: EventBridgeSource];

/**
 * A rule delivers the event as it is, so the patterns are matched again here. Every copy of an event, from whichever
 * rule or dead-letter queue, then reads the same.
 */
export function listenersOf({ definition }: Choice, event: EventBridgeEvent): Listener[] {
  return definition.channels.flatMap(({ name, eventBridge }) =>
    eventBridge && compilePattern(eventBridge.pattern)(event) ? [[name, eventBridge]] : [],
  );
}

interface Hearing {
  readonly channel: string;
  message(): MessageFields;
}

/** For each flow that the event names, the channels that hear it, in declared order. */
export function hearingsOf(
  choice: Choice,
  listeners: readonly Listener[],
  event: EventBridgeEvent,
): [Hearing, ...Hearing[]][] {
  const byFlow = new Map<unknown, [Hearing, ...Hearing[]]>();
  for (const [channel, source] of listeners) {
    const call = (option: 'flowId' | 'payload' | 'by'): unknown => {
      const copy = structuredClone(event);
      return orRefuse(`The ${option} function of the channel "${channel}" of "${choice.name}" threw`, () =>
        source[option]?.(copy),
      );
    };
    const id = call('flowId') ?? '';
    if (id === '') continue;
    const message = (): MessageFields => ({
      choice: choice.name,
      id,
      channel,
      payload: storable(call('payload') ?? {}, 'payload'),
      by: call('by'),
    });
    const key = typeof id === 'number' ? String(id) : id;
    const earlier = byFlow.get(key);
    if (earlier) earlier.push({ channel, message });
    else byFlow.set(key, [{ channel, message }]);
  }
  return [...byFlow.values()];
}
