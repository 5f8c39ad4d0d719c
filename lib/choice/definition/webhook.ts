import type { Json } from '../../input/json.ts';

export interface Delivery {
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** The bytes as the provider signed them. */
  readonly body: Buffer;
  readonly receivedAtMs: number;
}

/** An answer that the provider asks for, as when it checks a URL. */
export interface Reply {
  readonly reply: Json;
}

/** Why a delivery that somebody may miss is ignored. It is logged, so it quotes nothing. */
export interface Skip {
  readonly skipped: string;
}

/** What a delivery comes to if it holds no event for the channel. */
export type NoEvent = Reply | Skip | undefined;

export function isNoEvent(read: object | undefined): read is NoEvent {
  return !read || 'reply' in read || 'skipped' in read;
}

export type Reading<Payload> =
  { readonly eventId: string; readonly payload: Payload; readonly by?: string } | NoEvent;

/** A whole number reads as its digits. Nothing, or an empty text, names no flow. */
export type FlowId = string | number | null | undefined;

/** The flow that a delivery names, and whether the channel's filter passes it. */
export interface Address {
  readonly flowId: FlowId;
  readonly isWanted: boolean;
}

/** How a channel finds its flow in a delivery. */
export interface Routing {
  /** The last part of the URL that it shares with others: `/hooks/{endpoint}`. */
  readonly endpoint: string;
  addressOf(body: Json, delivery: Delivery): Address | NoEvent;
}

/** How one provider's deliveries become events on a channel. Only an authentic one is parsed, routed or read. */
export interface Webhook<Payload = unknown> {
  /** The name of the signing secret, such as `SLACK_SIGNING_SECRET`. */
  readonly secret: string;
  isAuthentic(delivery: Delivery, secret: string): boolean;
  /** @default the body is JSON */
  parse?(delivery: Delivery): Json;
  /** @default the URL names the flow */
  readonly routing?: Routing;
  read(body: Json, delivery: Delivery): Reading<Payload>;
  /** Whether the provider would take a verdict in the answer for a command. @default false */
  needsEmptyAnswer?(delivery: Delivery): boolean;
}
