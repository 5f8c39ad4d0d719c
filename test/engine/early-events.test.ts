import { expect, test } from 'vitest';
import { inject, refuse } from '../support/faults.ts';
import { MINUTE, SECOND } from '../support/world.ts';
import { FLOW, queuedAlert, startAlerts, writes } from '../webhooks/alerts.ts';
import { numbered } from './offers.ts';

const holdEarly = '10 minutes';

test.each([{}, { holdEarly }, { repeat: true }])(
  'an event that is sent the instant that the start returns wins, with %j',
  async (options) => {
    const world = await startAlerts(options);
    const race = (flow) => world.start(flow).then(() => world.alert('chat', 'c-1', flow));

    const answers = await Promise.all(numbered('alerts/a', 5).map(race));

    expect(answers.map(({ body }) => body.verdict)).toEqual(Array(5).fill('won'));
  },
);

test.each([
  [SECOND, 'won'],
  [SECOND + 1, 'unmatched'],
])('without holdEarly, an event from %i ms before the start is %s', async (earlyMs, verdict) => {
  const world = await startAlerts();
  world.mappings.events.pause();
  await world.enqueue(queuedAlert('page', 'early'));
  await world.pass(earlyMs);
  await world.start(FLOW);

  world.mappings.events.resume();
  await world.idle();

  expect(await world.verdicts()).toEqual({ early: verdict });
});

test('the start takes the held events by channel and then by time, and consumes only the winner', async () => {
  const world = await startAlerts({ holdEarly });
  for (const eventId of ['probe-1', 'chat-1', 'chat-2']) {
    const answer = await world.alert(eventId.split('-')[0], eventId);
    expect(answer).toMatchObject({ status: 202, body: { verdict: 'pending', round: 1, status: null } });
    await world.pass(SECOND);
  }
  expect((await world.request('GET', `/flows/${FLOW}`)).status).toBe(404);

  expect((await world.start(FLOW)).body).toMatchObject({ status: 'running', winner: { eventId: 'chat-1' } });
  await world.idle();

  expect(await world.verdicts()).toEqual({ 'probe-1': 'lost', 'chat-1': 'won', 'chat-2': 'lost' });
  expect((await world.alert('probe', 'probe-1')).body).toMatchObject({ verdict: 'lost', duplicate: true });
  expect(world.misses).toHaveLength(2);
  expect(world.metric('WaitTime')).toEqual([0]);
});

test.each(['has run', 'is late'])('a hold that ran out decides nothing when its timer %s', async (timer) => {
  const world = await startAlerts({ holdEarly });
  await world.alert('page', 'early');
  await world.idle();
  if (timer === 'is late') world.mappings.timers.pause();
  await world.pass(10 * MINUTE);

  await world.start(FLOW);
  world.mappings.timers.resume();
  await world.idle();

  expect((await world.read(FLOW)).status).toBe('waiting');
  expect((await world.alert('page', 'early')).body).toMatchObject({ verdict: 'unmatched', duplicate: true });
  expect(world.misses).toMatchObject([{ eventId: 'early', verdict: 'unmatched' }]);
});

test('an event whose hold ran out stays unmatched after a deploy drops holdEarly', async () => {
  const world = await startAlerts({ holdEarly });
  await world.alert('page', 'early');
  await world.pass(10 * MINUTE);
  await world.deployWith({});
  await world.start(FLOW);

  expect((await world.alert('page', 'early')).body).toMatchObject({ verdict: 'unmatched', duplicate: true });
});

test('a held event whose sender died before listing it still decides the round', async () => {
  const world = await startAlerts({ holdEarly });
  inject(world, (call) => writes('flow')(call) && JSON.stringify(call.input).includes('orphan'), refuse, 1);
  expect((await world.alert('page', 'orphan')).status).toBe(503);
  await world.idle();

  expect((await world.start(FLOW)).body.winner).toMatchObject({ eventId: 'orphan' });
});

test('a flood on a low channel leaves room for a high one', async () => {
  const world = await startAlerts({ holdEarly });
  const verdicts = [];
  for (const eventId of numbered('probe', 26))
    verdicts.push((await world.alert('probe', eventId)).body.verdict);
  await world.alert('page', 'p-1');

  expect(verdicts).toEqual([...Array(25).fill('pending'), 'unmatched']);
  expect((await world.start(FLOW)).body.winner.eventId).toBe('p-1');
});

async function startWithRunningBranch() {
  const world = await startAlerts({ holdEarly, repeat: true });
  await world.start(FLOW);
  world.mappings.steps.pause();
  await world.alert('page', 'first');
  await world.pass(SECOND);
  return world;
}

test('events during a branch compete for the next round, and for no later one', async () => {
  const world = await startWithRunningBranch();
  await world.enqueue(queuedAlert('probe', 'low'));
  expect((await world.alert('chat', 'high')).body).toMatchObject({ verdict: 'pending', round: 2 });
  await world.pass(SECOND);

  world.mappings.steps.resume();
  await world.pass(20 * MINUTE);

  expect(await world.verdicts()).toEqual({ first: 'won', high: 'won', low: 'lost' });
  expect(world.misses).toMatchObject([{ eventId: 'low', round: 2, winner: { eventId: 'high' } }]);
  expect(await world.read(FLOW)).toMatchObject({ round: 3, status: 'waiting' });
});

test.each([
  [MINUTE, 'won'],
  [10 * MINUTE, 'unmatched'],
])('an event that is held as the flow ends, %i ms before a rearm, is %s', async (pauseMs, verdict) => {
  const world = await startWithRunningBranch();
  await world.alert('chat', 'held');
  await world.post(FLOW, 'cancel');
  world.mappings.steps.resume();
  await world.pass(pauseMs);

  await world.post(FLOW, 'rearm');
  await world.idle();

  expect((await world.verdicts()).held).toBe(verdict);
});
