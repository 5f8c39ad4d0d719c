import { expect, test } from 'vitest';
import { inject, outage, refuse } from '../support/faults.ts';
import { HOUR, MINUTE, TIMER_LAG } from '../support/world.ts';
import { FLOW, queuedAlert, startAlerts, writes } from '../webhooks/alerts.ts';
import { deliver, fromPagerDuty, fromSlack, pagerDutyBody, slackBody } from '../webhooks/deliveries.ts';

// The clock is frozen, so a window stays open until the test moves time past it.
const WINDOW_MS = 100;

async function startTies(options = {}) {
  const world = await startAlerts({ tieWindow: `${WINDOW_MS} ms`, ...options });
  await world.start(FLOW);
  await world.idle();
  return world;
}

const candidateIs = (world, channel) =>
  expect.poll(async () => (await world.record()).round.candidate?.event.channel).toBe(channel);

/** Sends a request, and returns once its event is stored, which binds it to the open round. */
async function enter(world, send) {
  let isStored = false;
  inject(world, writes('entry'), (proceed) => proceed().finally(() => (isStored = true)), 1);
  const answer = send();
  await expect.poll(() => isStored).toBe(true);
  return { answer };
}

const SENDERS = {
  HTTP: (world, channel) => world.alert(channel, channel),
  'the queue': (world, channel) => world.enqueue(queuedAlert(channel, channel)),
  webhook: (world, channel) =>
    deliver(world, FLOW, channel === 'page' ? fromPagerDuty(pagerDutyBody('p-1')) : fromSlack(slackBody())),
};
const ways = Object.keys(SENDERS);

test.each(ways.flatMap((low) => ways.map((high) => [low, high])))(
  'a chat by %s is overtaken by a page by %s at the end of the window',
  async (low, high) => {
    const world = await startTies();
    const chat = SENDERS[low](world, 'chat');
    await candidateIs(world, 'chat');
    world.clock.advance(WINDOW_MS - 1);

    await SENDERS[high](world, 'page');
    await expect.poll(() => world.responses).toHaveLength(1);
    world.clock.advance(1);

    if (low !== 'the queue') expect((await chat).body).toMatchObject({ verdict: 'lost', winner: 'page' });
    await world.pass(MINUTE);
    expect(world.responses).toMatchObject([{ channel: 'page' }]);
    expect(world.misses).toMatchObject([{ channel: 'chat', verdict: 'lost', winner: { channel: 'page' } }]);
  },
);

test('a replacement does not extend the window, and a page after it has lost', async () => {
  const world = await startTies();
  const probe = world.alert('probe', 'low');
  await candidateIs(world, 'probe');
  world.clock.advance(WINDOW_MS - 1);
  const chat = world.alert('chat', 'middle');
  await candidateIs(world, 'chat');
  world.clock.advance(1);

  const answers = await Promise.all([world.alert('page', 'high'), chat, probe]);

  expect(answers.map(({ status, body }) => [status, body.winner])).toEqual([
    [409, 'chat'],
    [200, 'chat'],
    [409, 'chat'],
  ]);
});

test.each(['cancel', 'skip-timer'])('%s waits for a candidate, and has then lost', async (action) => {
  const world = await startTies();
  const chat = world.alert('chat', 'c-1');
  await candidateIs(world, 'chat');

  const { answer } = await enter(world, () => world.post(FLOW, action));
  world.clock.advance(WINDOW_MS);

  expect(await answer).toMatchObject({ status: 409, body: { verdict: 'lost', winner: 'chat' } });
  expect((await chat).body.verdict).toBe('won');
});

test('a cancel that meets a candidate still ends a repeating flow', async () => {
  const world = await startTies({ repeat: true });
  world.mappings.steps.pause();
  const chat = world.alert('chat', 'c-1');
  await candidateIs(world, 'chat');

  const { answer } = await enter(world, () => world.post(FLOW, 'cancel'));
  world.clock.advance(WINDOW_MS);

  expect(await answer).toMatchObject({ status: 202, body: { ending: true, winner: 'chat' } });
  await chat;
  world.mappings.steps.resume();
  await world.idle();
  expect(await world.read(FLOW)).toMatchObject({ round: 1, status: 'completed', outcome: 'chat' });
});

test('a timely candidate stands against the deadline and against a late page', async () => {
  const world = await startTies();
  await world.pass(8 * HOUR - 1);
  const chat = world.alert('chat', 'timely');
  await candidateIs(world, 'chat');
  world.clock.advance(2);

  const { answer } = await enter(world, () => world.alert('page', 'late'));
  world.clock.advance(WINDOW_MS);

  expect((await answer).body).toMatchObject({ verdict: 'lost', winner: 'chat' });
  expect((await chat).body.verdict).toBe('won');
});

async function dieAsCandidate(world) {
  inject(world, writes('flow'), (proceed) => proceed().then(() => Promise.reject(outage())), 1);
  expect((await world.alert('chat', 'orphan')).status).toBe(503);
}

test('a timer settles a candidate whose sender died', async () => {
  const world = await startTies();
  await dieAsCandidate(world);

  await world.pass(WINDOW_MS + TIMER_LAG);

  expect(world.responses).toMatchObject([{ eventId: 'orphan' }]);
  expect((await world.alert('chat', 'orphan')).body).toMatchObject({ verdict: 'won', duplicate: true });
});

test('an overtaken candidate whose sender died still reaches the history and onMissed', async () => {
  const world = await startTies();
  await dieAsCandidate(world);

  await world.alert('page', 'p-1');
  await world.pass(MINUTE);

  expect(await world.verdicts()).toEqual({ 'p-1': 'won', orphan: 'lost' });
  expect(world.misses).toMatchObject([{ eventId: 'orphan', verdict: 'lost' }]);
  expect(world.logs('rejected')).toHaveLength(1);
});

test('a stored event whose sender died before the race is put into it', async () => {
  const world = await startTies({ repeat: true });
  inject(world, writes('flow'), refuse, 1);
  expect((await world.alert('page', 'orphan')).status).toBe(503);

  await world.pass(MINUTE);

  expect(world.responses).toMatchObject([{ eventId: 'orphan', round: 1 }]);
});
