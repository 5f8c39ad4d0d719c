import type { Message } from './message.ts';

export interface Caller {
  /** The messages that it was invoked with, or has received. */
  readonly inHand: Message[];
  /** Names the HTTP request that it serves, or an invocation of the timers function. */
  readonly call?: number;
}
