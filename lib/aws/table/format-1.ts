import type { ChoiceEvent } from '../../choice/state/event.ts';
import type { Result } from '../../choice/state/items.ts';
import type { Plan } from '../../choice/state/plan.ts';
import type { Decision } from '../../choice/state/round.ts';
import { fingerprint } from '../../input/digest.ts';

// Format 1 is read by rewriting the few fields that differ. An item takes the new format with its next save.

interface Winner1 extends Omit<ChoiceEvent, 'eventId'> {
  readonly decidedAtMs: number;
  readonly eventId?: string;
}

interface Round1 {
  readonly plan: Plan;
  readonly previousDecidedAtMs?: number;
  readonly candidate?: { readonly event: ChoiceEvent; readonly settlesAtMs: number };
  /** In a past round. The present round's winner has an attribute of its own, which both formats share. */
  readonly winner?: Winner1;
}

interface State1 {
  readonly round?: Round1 | number;
  readonly event?: ChoiceEvent;
  readonly result?: Result;
  readonly heldUntilMs?: number;
}

export function fromFormat1(state: State1): object {
  // Its items do not say which use of an id they belong to, so all count as of one that is older than any other.
  return { ...upgradeState(state), bornAtMs: 0 };
}

function upgradeState(state: State1): object {
  const { round, event } = state;
  if (typeof round === 'object') return { ...state, round: upgradeRound(round) };
  return event ? { ...state, event: upgradeEvent(event), result: withReason(state) } : state;
}

/** Its plans do not say which channels had a schema or a webhook. Format 2 marks such a plan as `fromFormat1`. */
export function withUnknownCode(plan: Plan): Plan {
  return { ...plan, channels: plan.channels.map((channel) => ({ ...channel, codeUnknown: true })) };
}

export function upgradeDecision(decision: Decision): Decision {
  return { ...decision, event: decision.event && upgradeEvent(decision.event) };
}

// A link's fingerprint left the payload out. With it, the same answer is still a duplicate and another is told apart.
function upgradeEvent(event: ChoiceEvent): ChoiceEvent {
  const { eventId, channel, payload } = event;
  const isLink = /^link:\d+:/.test(eventId) && event.fingerprint === fingerprint([channel]);
  return isLink ? { ...event, fingerprint: fingerprint([channel, payload]) } : event;
}

function withReason({ result, heldUntilMs }: State1): object | undefined {
  if (result?.verdict === 'lost') return { ...result, reason: 'decided' };
  return result?.verdict === 'unmatched' && heldUntilMs ? { ...result, reason: 'hold-ended' } : result;
}

function upgradeRound({ plan, previousDecidedAtMs, candidate, winner, ...rest }: Round1): object {
  return {
    ...rest,
    plan: { ...plan, fromFormat1: true },
    holdsFromMs: previousDecidedAtMs,
    candidate: candidate && { event: upgradeEvent(candidate.event), winsAtMs: candidate.settlesAtMs },
    decision: winner && upgradeDecision(decisionOf(winner)),
  };
}

function decisionOf({ decidedAtMs, eventId, ...event }: Winner1): Decision {
  return {
    channel: event.channel,
    decidedAtMs,
    event: eventId === undefined ? undefined : { ...event, eventId },
  };
}
