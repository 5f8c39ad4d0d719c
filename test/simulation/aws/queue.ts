import { serviceError } from '../runtime/invocation.ts';
import type { World } from '../runtime/world.ts';
import { type Content, type Message, receiptOf } from './message.ts';
import { type Place, QueueCounts } from './queue-counts.ts';

const LATEST_MS = 10 * 60_000;

export interface QueueSettings {
  readonly maxReceiveCount: number;
  readonly holdsTimers?: boolean;
  /** Takes a message that has used up its receives. */
  onExhausted(message: Message): void;
}

/** A standard queue: at least once, in any order. Without settings, it is a dead-letter queue. */
export class Queue {
  readonly counts = new QueueCounts();
  /** Called when there is something to receive, and was nothing. */
  onReady?: () => void;
  readonly #world: World;
  readonly #settings: QueueSettings | undefined;
  readonly #byId = new Map<string, Message>();
  #ready: Message[] = [];

  constructor(world: World, settings?: QueueSettings) {
    this.#world = world;
    this.#settings = settings;
  }

  get isEmpty(): boolean {
    return this.#byId.size === 0;
  }

  get messages(): Message[] {
    return [...this.#byId.values()];
  }

  get isReady(): boolean {
    return this.#ready.length > 0;
  }

  send({ flow, id, body, attributes, sentAtMs, hops, ask, isStarved }: Content, delayMs: number = 0): void {
    const world = this.#world;
    const { random, timeline } = world;
    const message: Message = { flow, id, body, attributes, sentAtMs, hops, ask, receives: 0, throttled: 0 };
    this.#byId.set(id, message);
    this.#put(message, delayMs > 0 ? 'delayed' : 'visible');
    if (!this.#settings) {
      this.#offer(message);
      return;
    }

    const isTimer = this.#settings.holdsTimers && delayMs > 0;
    let waitMs = delayMs;
    // An erasure finds a child by its pointer, or else has to find it by its parent's rounds.
    const lateChance = flow.startsWith('child/') && body.includes('"kind":"pointers"') ? 0.4 : 0.1;
    if (world.strikes(isTimer ? 'timer late' : 'message late', lateChance, flow))
      waitMs += random.anyScale(LATEST_MS);
    else if (isTimer && world.strikes('timer early', 0.08, flow)) waitMs -= random.anyScale(delayMs);
    if (waitMs > 0) timeline.after(waitMs, () => this.#show(message));
    else this.#show(message);
    // The copy comes even if the message has been deleted.
    if (world.strikes(isTimer ? 'timer doubled' : 'message repeated', 0.07, flow))
      timeline.after(waitMs + random.anyScale(LATEST_MS), () => this.#offer(message));
    // A parent's look at its child matters most when it comes after the child's retention.
    const jobChance = world.retentionMs && body.includes('"turn":0') ? 0.2 : 0.0004;
    message.isStarved = isStarved ?? world.strikes('message starved', ask ? 0.006 : jobChance, flow);
  }

  receive(limit: number, hiddenSeconds: number): Message[] {
    const world = this.#world;
    if (this.#ready.length > 1 && world.strikes('messages reordered', 0.3)) {
      this.#ready = world.random.shuffled(this.#ready);
    }
    // A message's two copies never share a batch.
    return [...new Set(this.#ready.splice(0, limit))].filter((message) => {
      if (!message.place) return true;
      if (this.#settings && message.receives >= this.#settings.maxReceiveCount) {
        this.delete(message);
        this.#settings.onExhausted(message);
        return false;
      }
      message.receives++;
      message.firstReceivedAtMs ??= world.timeline.nowMs + world.someSkewMs();
      this.#hide(message, hiddenSeconds);
      return true;
    });
  }

  /** Whoever deletes a message deletes it for all who hold a copy. */
  delete(message: Message | undefined): void {
    if (!message?.place) return;
    if (message.reappearance) message.reappearance.action = undefined;
    this.#put(message, undefined);
    this.#byId.delete(message.id);
  }

  byReceipt(receipt: string): Message | undefined {
    return this.#byId.get(receipt.slice(0, receipt.indexOf(' ')));
  }

  changeVisibility(receipt: string, hiddenSeconds: number): void {
    if (!Number.isInteger(hiddenSeconds) || hiddenSeconds < 0 || hiddenSeconds > 43_200) {
      throw new Error(`SQS takes no visibility timeout of ${hiddenSeconds} seconds.`);
    }
    const message = this.byReceipt(receipt);
    if (!message || receiptOf(message) !== receipt) throw serviceError('ReceiptHandleIsInvalid');
    if (message.place !== 'inFlight') throw serviceError('MessageNotInflight');
    this.#hide(message, hiddenSeconds);
  }

  #hide(message: Message, seconds: number): void {
    if (message.reappearance) message.reappearance.action = undefined;
    message.reappearance = this.#world.timeline.after(seconds * 1000, () => this.#show(message));
    this.#put(message, 'inFlight');
  }

  #show(message: Message): void {
    this.#put(message, 'visible');
    this.#offer(message);
  }

  #offer(message: Message): void {
    if (this.#ready.push(message) === 1) this.onReady?.();
  }

  #put(message: Message, place: Place | undefined): void {
    if (place !== message.place) this.counts.move(this.#world.timeline.nowMs, message.place, place);
    message.place = place;
  }
}
