import type { JsonObject } from '../../input/json.ts';
import { compilePattern } from '../../input/pattern.ts';
import { check, checkOptions } from './checks.ts';

/** An event as EventBridge delivers it. Name your own `Detail` where a function takes one. */
// biome-ignore lint/suspicious/noExplicitAny: the pattern says what the detail holds, and the channel's schema checks the result
export interface EventBridgeEvent<Detail = any> {
  readonly id: string;
  readonly source: string;
  readonly 'detail-type': string;
  readonly account: string;
  readonly region: string;
  readonly time: string;
  readonly resources: readonly string[];
  readonly detail: Detail;
}

/** How events of the account's default bus become events on a channel. */
export interface EventBridgeSource<Payload = unknown> {
  /** As EventBridge spells it, with `detail-type`. */
  readonly pattern: object;
  /** The event is ignored if this gives nothing. */
  readonly flowId: (event: EventBridgeEvent) => string | number | null | undefined;
  /** @default an empty payload */
  readonly payload?: (event: EventBridgeEvent) => Payload;
  /** The recipient whose answer it is. */
  readonly by?: (event: EventBridgeEvent) => string | undefined;
}

export interface ChannelPattern {
  readonly channel: string;
  readonly pattern: JsonObject;
}

export function checkEventBridge(source: EventBridgeSource | undefined, what: string): void {
  if (source === undefined) return;
  checkOptions(source, ['pattern', 'flowId', 'payload', 'by'], `the eventBridge of ${what}`);
  const { pattern, flowId, payload = flowId, by = flowId } = source;
  check(
    [flowId, payload, by].every((option) => typeof option === 'function'),
    `The eventBridge of ${what} needs a flowId. That, payload and by are functions of the event.`,
  );
  compilePattern(pattern);
  check(!('detailType' in pattern), `In the pattern of ${what}, write "detail-type" for "detailType".`);
}

/** What a choice needs rules for. */
export function patternsOf(
  channels: readonly { readonly name: string; readonly eventBridge?: EventBridgeSource }[],
): ChannelPattern[] {
  return channels.flatMap(({ name, eventBridge }) =>
    eventBridge ? [{ channel: name, pattern: eventBridge.pattern as JsonObject }] : [],
  );
}
