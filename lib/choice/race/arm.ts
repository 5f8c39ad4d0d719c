import type { Json } from '../../input/json.ts';
import { isRefusal, type Refusal } from '../../input/refusal.ts';
import { deadlineOf, type Wait } from '../../input/wait.ts';
import type { Choice } from '../definition/choice-definition.ts';
import { evaluate } from '../definition/evaluate.ts';
import * as load from '../moves/load.ts';
import { type Moves, now, save } from '../moves/move.ts';
import { birthOf, type Flow, type FlowRecord, refOf, roundNumber } from '../state/flow.ts';
import { type CompletedRound, decisionOf, type Round, rearms, type WaitingRound } from '../state/round.ts';
import { win } from './decide.ts';
import { firstHold, withHolds } from './holds.ts';

export interface Arming {
  readonly choice: Choice;
  readonly input: Json;
  readonly wait: Wait;
  readonly atMs: number;
}

/** The flow's next round, under the choice's present rules. Held events decide it in the same write. */
export function* arm(flow: FlowRecord, arming: Arming): Moves<Round | Refusal> {
  const round = nextRound(flow, arming);
  if (isRefusal(round)) return round;
  const hold = firstHold(flow, round);
  const entry = hold && (yield* load.item('entry', hold.eventId));
  return entry ? win(round, entry.event, yield* now()) : round;
}

/** The flow in its next round, not yet saved. The completed one goes to the history first, where repeats find their verdict. */
export function* armAgain(flow: Flow, completed: CompletedRound, arming: Arming): Moves<Flow | Refusal> {
  const round = yield* arm(flow, arming);
  if (isRefusal(round)) return round;
  yield* archive(flow, completed);
  // A deploy may have dropped `repeat`, and the short path would then take an earlier round's replay.
  return { ...withHolds(flow, undefined), round, hasHistory: true, previousOutcome: completed.outcome };
}

/** Rule 2. No round is armed without a deadline. */
function nextRound(flow: FlowRecord, { choice, input, wait, atMs }: Arming): WaitingRound | Refusal {
  const last = flow.round;
  // Never before the last decision or a hold that was given up, whatever this machine's clock says.
  const armedAtMs = Math.max(atMs, decisionOf(last)?.decidedAtMs ?? 0, flow.holdsReleasedAtMs ?? 0);
  const timeoutMs = wait.timeoutMs ?? last?.timeoutMs;
  const evaluated = evaluate(choice.definition, input, armedAtMs);
  if (isRefusal(evaluated)) return evaluated;
  return {
    number: roundNumber(flow) + 1,
    plan: choice.plan,
    input,
    status: 'waiting',
    armedAtMs,
    holdsFromMs: last && (rearms(last) ? last.decision.decidedAtMs : armedAtMs),
    deadlineMs: deadlineOf({ ...wait, timeoutMs }, armedAtMs, choice.timeoutMs),
    timeoutMs,
    ...evaluated,
  };
}

function* archive(flow: Flow, round: CompletedRound): Moves<void> {
  const stored = yield* load.itemIfKnown('round', String(round.number));
  if (stored?.round.armedAtMs === round.armedAtMs && stored.flowVersion >= flow.version) return;
  yield* save({
    kind: 'round',
    ...refOf(flow),
    version: stored?.version ?? 0,
    bornAtMs: birthOf(flow),
    round,
    flowVersion: flow.version,
  });
}
