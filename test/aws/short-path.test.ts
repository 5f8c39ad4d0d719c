import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DynamoStore } from '../../lib/aws/table/dynamo-store.ts';
import { contend, timeOut } from '../../lib/choice/race/decide.ts';
import { bindToRound } from '../../lib/choice/race/once.ts';
import { tryShortPath } from '../../lib/choice/race/short-path.ts';
import { startOffers } from '../engine/offers.ts';
import { firstCall } from '../race/given.ts';

const ARMED_AT_MS = 1_800_000_000_000;
const DEADLINE_MS = ARMED_AT_MS + 60_000;

const mostly = (usual, other) => fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, other);
const plans = fc.record({
  channels: fc
    .shuffledSubarray(['a', 'b', 'c'], { minLength: 2 })
    .map((names) => names.map((name) => ({ name, steps: name === 'c' ? [] : ['work'], outcome: name }))),
  timeout: fc.constant({ steps: ['expire'], outcome: 'expired' }),
  tieWindowMs: fc.constantFrom(undefined, 500),
  repeat: mostly(undefined, fc.constant(true)),
});
const cases = fc.record({
  armed: plans,
  redeployed: mostly(undefined, plans),
  past: mostly('nothing', fc.constantFrom('event', 'timeout', 'unmatched', 'late')),
  channel: fc.constantFrom('a', 'b', 'c'),
  receivedAtMs: fc
    .tuple(fc.constantFrom(ARMED_AT_MS - 1000, ARMED_AT_MS, DEADLINE_MS), fc.integer({ min: -1, max: 1 }))
    .map(([edgeMs, offsetMs]) => edgeMs + offsetMs),
  handledAfterMs: fc.constantFrom(-5, 0, 120_000),
  payload: fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value))),
});

const eventOf = (eventId, rest) => ({
  eventId,
  payload: {},
  fingerprint: eventId,
  token: eventId,
  via: 'api',
  ...rest,
});

function flowOf(id, { armed: plan, past }) {
  const times = { armedAtMs: ARMED_AT_MS, deadlineMs: DEADLINE_MS };
  let round = { number: 1, plan, input: {}, status: 'waiting', ...times };
  const earlier = eventOf('earlier', { channel: plan.channels[1].name, receivedAtMs: ARMED_AT_MS });
  if (past === 'event') round = contend(round, earlier, ARMED_AT_MS);
  if (past === 'late') round = contend(round, { ...earlier, receivedAtMs: DEADLINE_MS }, DEADLINE_MS);
  if (past === 'timeout') round = timeOut(round, DEADLINE_MS);
  const start = { startedAtMs: ARMED_AT_MS, startFingerprint: 'start', secret: 'secret' };
  return {
    kind: 'flow',
    choice: 'offer',
    id,
    version: 1,
    round,
    ...start,
    hasHistory: past === 'unmatched' || undefined,
  };
}

test("the short path's condition and the pure core give the same answers", async () => {
  const { aws, resources, clock, mappings } = await startOffers();
  mappings.relay.pause();
  const store = new DynamoStore({
    client: new DynamoDBClient(aws.clientConfig),
    table: resources.table,
    clock,
  });
  const seen = { won: 0, refused: 0, leftToCore: 0 };
  let flows = 0;

  const agree = async (given) => {
    const { armed, redeployed: deployed = armed, channel, receivedAtMs, payload } = given;
    const flow = flowOf(`o-${flows++}`, given);
    const event = eventOf('ours', { channel, receivedAtMs, payload });
    const nowMs = receivedAtMs + given.handledAfterMs;
    const catalog = new Map([[flow.choice, { plan: deployed }]]);
    const { win } = firstCall(tryShortPath({ event, catalog }), flow, nowMs) ?? {};
    fc.pre(win !== undefined);
    const binding = firstCall(bindToRound(flow, { event, plan: armed }, nowMs), flow, nowMs);
    const byCore = binding.result ? flow : { ...flow, round: contend(flow.round, event, nowMs) };
    await store.save(undefined, flow);

    const byCondition = await store.winAtOnce(flow, win);

    const wins = byCore.round.decision?.event?.eventId === 'ours';
    const needsCore =
      flow.hasHistory ||
      flow.round.candidate ||
      flow.round.closing ||
      JSON.stringify(armed) !== JSON.stringify(deployed);
    // The write cannot see the arming. Its decision may be dated earlier, which matters only to a flow that repeats.
    const { decision } = byCondition.round;
    if (decision) decision.decidedAtMs = Math.max(decision.decidedAtMs, ARMED_AT_MS);
    expect(byCondition).toEqual(wins && !needsCore ? { ...byCore, version: 2 } : flow);
    seen[!wins ? 'refused' : needsCore ? 'leftToCore' : 'won']++;
  };
  await fc.assert(fc.asyncProperty(cases, agree), { seed: 17, numRuns: 300 });

  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});
