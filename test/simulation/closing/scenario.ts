import type { Declared, Fact, FactOf } from '../checker/history.ts';
import { World } from '../runtime/world.ts';
import { observe } from '../world/observe.ts';
import { releaseOf } from '../world/release.ts';
import { send, startWith } from '../world/requests.ts';
import { Stack } from '../world/stack.ts';

/** Flows that wait to their deadline, in a deployment with no fault but those named here. */
export interface Scenario {
  readonly waitMs: number;
  /** How many share the queues in one run. Their deadlines are spread over a minute. */
  readonly flows: number;
  /** Events for other flows, at random moments. */
  readonly strangersPerSecond?: number;
  /** Another flow's message has the longest delay that SQS gives. */
  readonly hasDelayedMessage?: true;
  /** Each flow gets a queued event in its last 10 seconds. An outage begins just before those, and lasts 5 minutes. */
  readonly event?: 'healthy' | 'throttling' | 'backlog';
  /** Each count is out of date by a random time up to this. */
  readonly maxLagMs?: number;
}

/** How one flow's wait ended. */
export interface Ending {
  readonly isTimeout: boolean;
  readonly lateMs: number;
  /** Between the arming and the decision. */
  readonly writes: number;
  readonly hasAlarm: boolean;
}

const LAST_MOMENTS_MS = 10_000;
const OUTAGE_MS = 300_000;
// The threshold of the LateTimers alarm.
const MAX_LATENESS_MS = 60_000;

const OFFER: Declared = {
  name: 'offer',
  timeoutMs: 1000,
  rules: {
    channels: [{ name: 'accept', steps: [], outcome: 'accepted' }],
    timeout: { steps: [], outcome: 'expired' },
  },
};

export async function runScenario(scenario: Scenario, seed: number): Promise<Ending[]> {
  const { waitMs, strangersPerSecond, hasDelayedMessage, event, maxLagMs = 0 } = scenario;
  const world = new World(seed, true);
  const { random, timeline } = world;
  const flows = Array.from({ length: scenario.flows }, (_, index) => `offer/f${index}`);
  const waiting = new Set(flows);
  const stack = new Stack(world, {
    onWrite: (write) => observe(world, write)?.is.winner && waiting.delete(write.flow),
    onRemoval: () => undefined,
  });
  stack.release = releaseOf([OFFER], [], () => async () => undefined);
  stack.sqs.someLagMs = () => random.between(0, maxLagMs);
  const fromMs = timeline.nowMs + waitMs - LAST_MOMENTS_MS;
  if (event && event !== 'healthy') stack.eventMapping[event] = { fromMs, untilMs: fromMs + OUTAGE_MS };

  for (const [index, flow] of flows.entries()) {
    const startsInMs = (index * 60_000) / flows.length;
    const request = { kind: 'event', via: 'queue', id: 'e1', channel: 'accept' } as const;
    timeline.after(startsInMs, () => send(stack, flow, startWith({ timeoutMs: waitMs }), () => undefined));
    if (event)
      timeline.after(startsInMs + waitMs - random.between(1, LAST_MOMENTS_MS), () =>
        send(stack, flow, request, () => undefined),
      );
  }
  const sendStranger = (delayMs?: number): void => stack.sqs.send('events', { flow: '', body: '' }, delayMs);
  const keepSending = (perSecond: number): void => {
    sendStranger();
    const pauseMs = Math.round((-1000 * Math.log(1 - random.fraction())) / perSecond);
    if (waiting.size > 0) timeline.after(pauseMs, () => keepSending(perSecond));
  };
  timeline.after(waitMs - LAST_MOMENTS_MS, () => {
    if (hasDelayedMessage) sendStranger(900_000);
    if (strangersPerSecond) keepSending(strangersPerSecond);
  });

  if (!(await timeline.run(2_000_000))) throw new Error(`Seed ${seed} never came to rest.`);
  return flows.map((flow) => endingOf(world.flows.get(flow) ?? []));
}

function endingOf(facts: readonly Fact[]): Ending {
  const writes = facts.filter((fact): fact is FactOf<'record'> => fact.is === 'record');
  const decidedBy = writes.findIndex(({ round }) => round?.winner);
  const { round, atMs = 0 } = writes[decidedBy] ?? {};
  if (!round) throw new Error('A flow was left waiting.');
  const isAlarm = ({ event, line }: FactOf<'logged'>): boolean =>
    !['decided', 'completed'].includes(event) || JSON.parse(line).timerLatenessMs > MAX_LATENESS_MS;
  return {
    isTimeout: round.winner?.channel === 'timeout',
    lateMs: atMs - round.deadlineMs,
    writes: decidedBy - 1,
    hasAlarm: facts.some((fact) => fact.is === 'logged' && isAlarm(fact)),
  };
}
