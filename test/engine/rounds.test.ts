import { expect, test } from 'vitest';
import { inject, loseReply, queued, sendTo } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { HOUR, MINUTE, SECOND } from '../support/world.ts';
import { FLOW, queuedAlert, startAlerts, writes } from '../webhooks/alerts.ts';

async function startRounds(body?) {
  const world = await startAlerts({ repeat: true });
  await world.start(FLOW, body);
  await world.idle();
  return world;
}

test('three rounds run on one flow, and every replay gets its first verdict', async () => {
  const world = await startRounds({ timeout: '1 hour' });
  const sent = [];
  for (const [index, channel] of ['probe', 'page', 'chat'].entries()) {
    world.mappings.steps.pause();
    for (const eventId of [`winner-${index + 1}`, `loser-${index + 1}`]) {
      sent.push({ channel, eventId, first: await world.alert(channel, eventId) });
    }
    await world.pass(MINUTE);
    world.mappings.steps.resume();
    await world.idle();

    for (const { channel, eventId, first } of sent) {
      const { verdict, round, winner } = first.body;
      expect(await world.alert(channel, eventId)).toMatchObject({
        status: first.status,
        body: { verdict, round, winner, duplicate: true },
      });
    }
    const flow = await world.read(FLOW);
    expect(flow).toMatchObject({
      round: index + 2,
      status: 'waiting',
      winner: null,
      previousOutcome: channel,
    });
    expect(Date.parse(flow.deadline)).toBe(world.clock.nowMs() + HOUR);
  }

  const history = await world.history(FLOW);
  expect(history.filter(({ verdict }) => verdict === 'won')).toMatchObject([
    { round: 1, eventId: 'winner-1', outcome: 'probe', steps: [{ name: 'respond', status: 'completed' }] },
    { round: 2, eventId: 'winner-2', outcome: 'page' },
    { round: 3, eventId: 'winner-3', outcome: 'chat' },
  ]);
  expect(history.filter(({ verdict }) => verdict === 'lost').map(({ round }) => round)).toEqual([1, 2, 3]);
  expect(new Set(world.responses.map(({ key }) => key)).size).toBe(3);
  expect(world.misses).toHaveLength(3);
  expect(world.logs('completed').map(({ round }) => round)).toEqual([1, 2, 3]);
  expect(world.metric('DualActivations')).toEqual([0, 0, 0]);
  expect(world.aws.schedules()).toHaveLength(1);
});

test('the record does not grow with the rounds', async () => {
  const world = await startRounds();
  const sizes = [];
  for (let round = 1; round <= 6; round++) {
    await world.alert('page', `p-${round}`);
    await world.idle();
    sizes.push(JSON.stringify({ ...(await world.record()), version: 0 }).length);
  }

  expect((await world.read(FLOW)).round).toBe(7);
  expect(new Set(sizes).size).toBe(1);
});

test("round 1's event and timer, delivered again in round 2, decide nothing", async () => {
  const world = await startRounds({ timeout: '10 minutes' });
  const [timer] = queued(world, 'timers');
  await world.pass(5 * MINUTE);
  await world.enqueue(queuedAlert('page', 'p-1'));
  await world.pass(6 * MINUTE);

  await world.enqueue(queuedAlert('page', 'p-1'));
  await sendTo(world, 'timers', timer.body);
  await world.idle();

  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting' });
  expect(world.responses).toHaveLength(1);
  expect([...world.misses, ...world.deadLetters()]).toEqual([]);
});

test('an event that was received while the branch ran does not decide the next round', async () => {
  const world = await startRounds();
  world.mappings.steps.pause();
  world.mappings.events.pause();
  await world.alert('page', 'p-1');
  await world.enqueue(queuedAlert('chat', 'slow'));
  await world.pass(1);

  for (const name of ['steps', 'events']) {
    world.mappings[name].resume();
    await world.idle();
  }

  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting' });
  expect(world.misses).toMatchObject([{ eventId: 'slow', verdict: 'unmatched', round: 2, winner: null }]);
});

test('a replay decides nothing in a round that was armed after a deploy dropped repeat', async () => {
  const world = await startRounds();
  await world.deployWith({});
  await world.alert('page', 'p-1');
  await world.idle();

  expect((await world.alert('page', 'p-1')).body).toMatchObject({ round: 1, duplicate: true });
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting' });
});

test('a re-arm whose reply is lost arms one round', async () => {
  const world = await startRounds();
  const armsRound2 = (call) => writes('flow')(call) && call.input.Item.status.S === 'waiting';
  const fault = inject(world, armsRound2, loseReply, 1);

  await world.alert('page', 'p-1');
  await world.pass(HOUR);

  expect(fault.hits).toBe(1);
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting' });
  expect(world.responses).toHaveLength(1);
});

test('a cancel while the branch runs lets it finish, and stops the re-arm', async () => {
  const world = await startRounds();
  await world.idle();
  const archiving = gate();
  const fault = inject(world, writes('round'), (proceed) => archiving.opened.then(proceed), 1);
  await world.alert('page', 'p-1');
  await expect.poll(() => fault.hits).toBe(1);

  const cancel = await world.post(FLOW, 'cancel', {}, 'stop');
  archiving.open();
  await world.idle();

  expect(cancel).toMatchObject({ status: 202, body: { ending: true, winner: 'page', status: 'running' } });
  expect(await world.read(FLOW)).toMatchObject({ round: 1, status: 'completed', outcome: 'page' });
  expect(await world.history(FLOW)).toHaveLength(2);
  expect([...world.misses, ...world.aws.schedules()]).toEqual([]);

  await world.post(FLOW, 'rearm');
  expect(await world.post(FLOW, 'cancel', {}, 'stop')).toMatchObject({
    status: 202,
    body: { duplicate: true },
  });
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting' });
});

test('a cancel that the re-arm overtakes ends the new round', async () => {
  const world = await startRounds();
  world.mappings.steps.pause();
  await world.alert('page', 'p-1');
  const storing = gate();
  const fault = inject(world, writes('entry/stop'), (proceed) => storing.opened.then(proceed), 1);
  const cancel = world.post(FLOW, 'cancel', {}, 'stop');
  await expect.poll(() => fault.hits).toBe(1);

  await world.pass(SECOND);
  world.mappings.steps.resume();
  await world.idle();
  storing.open();

  expect((await cancel).body).toMatchObject({ verdict: 'won', round: 2 });
  expect(await world.read(FLOW)).toMatchObject({ round: 2, outcome: 'cancelled' });
});

test('a timeout ends the flow, and only rearm arms it again', async () => {
  const start = { input: { team: 'web' } };
  const world = await startRounds(start);
  expect((await world.post(FLOW, 'rearm')).status).toBe(409);
  await world.pass(8 * HOUR + 5 * MINUTE);
  expect((await world.alert('page', 'late')).body.verdict).toBe('expired');
  expect((await world.start(FLOW, start)).body).toMatchObject({ round: 1, outcome: 'disarmed' });
  expect((await world.post(FLOW, 'rearm', { input: { tema: 'web' } })).status).toBe(422);

  const rearm = () => world.post(FLOW, 'rearm', { timeout: '1 hour' }, 'again');
  for (const answer of await Promise.all([rearm(), rearm(), rearm()])) {
    expect(answer).toMatchObject({ status: 200, body: { round: 2, status: 'waiting' } });
    expect(answer.body).not.toHaveProperty('input');
  }
  expect(await world.read(FLOW)).toMatchObject(start);
  expect((await world.alert('page', 'late')).body).toMatchObject({ verdict: 'expired', round: 1 });

  await world.pass(HOUR + MINUTE);
  expect((await rearm()).body).toMatchObject({ round: 2, outcome: 'disarmed' });
  await world.post(FLOW, 'rearm', { input: { team: 'data' } });
  expect(await world.read(FLOW)).toMatchObject({
    round: 3,
    input: { team: 'data' },
  });
});

test('rearm refuses a flow that does not repeat, or does not exist', async () => {
  const world = await startAlerts();
  expect((await world.post(FLOW, 'rearm')).status).toBe(404);
  await world.start(FLOW);
  await world.post(FLOW, 'cancel');

  expect(await world.post(FLOW, 'rearm')).toMatchObject({
    status: 409,
    body: { detail: 'Only a flow that repeats can be armed again.' },
  });
});
