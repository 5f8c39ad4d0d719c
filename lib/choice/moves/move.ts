import type { Notice } from '../outbox/notices.ts';
import type { ChoiceEvent } from '../state/event.ts';
import type { Flow } from '../state/flow.ts';
import type { Item } from '../state/items.ts';
import { type ItemKey, keyOfItem } from '../state/keys.ts';
import type { Panel, Response } from '../state/panel.ts';
import type { Plan } from '../state/plan.ts';
import type { Known } from './known.ts';

/** Makes this event win, if the record's gate lets it. */
export interface WinAtOnce {
  readonly plan: Plan;
  readonly event: ChoiceEvent;
  readonly decidedAtMs: number;
}

/** Adds a response to the record, if its seat is free and it still leaves its channel's quorum unmet. */
export interface Count {
  readonly flow: Flow;
  readonly panel: Panel;
  readonly response: Response;
}

/** What a use case asks its driver for. Whatever the table answers, the driver adds to what is known. */
export type Move =
  | { readonly kind: 'known' | 'now' | 'start-again' }
  | { readonly kind: 'load'; readonly key: ItemKey }
  | { readonly kind: 'save'; readonly item: Item }
  | { readonly kind: 'win-at-once'; readonly win: WinAtOnce }
  | { readonly kind: 'count'; readonly count: Count }
  | { readonly kind: 'sleep'; readonly untilMs: number }
  | { readonly kind: 'report'; readonly notice: Notice };

/** A use case, or a part of one. It does no I/O and reads no clock, but yields a move for each. It throws a refusal. */
export type Moves<Answer> = Generator<Move, Answer, unknown>;

export function* known(): Moves<Known> {
  return (yield { kind: 'known' }) as Known;
}

export function* now(): Moves<number> {
  return (yield { kind: 'now' }) as number;
}

/** Writes the item if nobody else has since it was read. If somebody has, the use case starts again with their copy. */
export function* save<Saved extends Item>(item: Saved): Moves<Saved> {
  yield { kind: 'save', item };
  return (yield* known()).get(keyOfItem(item)) as Saved;
}

export function* startAgain(): Moves<never> {
  return (yield { kind: 'start-again' }) as never;
}

export function* sleepUntil(untilMs: number): Moves<void> {
  yield { kind: 'sleep', untilMs };
}

export function* report(notices: readonly Notice[]): Moves<void> {
  for (const notice of notices) yield { kind: 'report', notice };
}
