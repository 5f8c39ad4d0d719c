import { expect, test } from 'vitest';
import { LANDING_TIME_MS } from '../../lib/choice/state/timing.ts';
import { isWinningWrite } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { SECOND } from '../support/world.ts';
import { groupsOf, numbered, STEP_OF, startOffers } from './offers.ts';

const BUSY_MACHINE_MS = 300_000;

test('20 responses at once on each of 100 offers give each one winner', {
  timeout: BUSY_MACHINE_MS,
}, async () => {
  const world = await startOffers();
  const race = async (id, shift) => {
    await world.start(`offer/${id}`);
    const channels = Array.from({ length: 20 }, (_, index) => ((index + shift) % 2 ? 'accept' : 'reject'));
    const answers = await Promise.all(channels.map((channel) => world.send(`offer/${id}`, channel)));
    const { winner, status } = await world.result(`offer/${id}`);

    const won = answers.filter(({ body }) => body.verdict === 'won');
    expect(won).toMatchObject([{ status: 200, body: { eventId: winner.eventId } }]);
    expect(channels[answers.indexOf(won[0])]).toBe(winner.channel);
    expect(answers.filter((answer) => answer.status === 409 && answer.body.verdict === 'lost')).toHaveLength(
      19,
    );
    expect(answers.map(({ body }) => body.winner)).toEqual(Array(20).fill(winner.channel));
    expect(status).toBe('completed');
    return [id, winner.channel];
  };

  const winners = [];
  for (const ids of groupsOf(2, numbered('o', 100))) winners.push(...(await Promise.all(ids.map(race))));
  await world.idle();

  for (const [id, channel] of winners) expect(world.stepsRun(id)).toEqual([STEP_OF[channel]]);
  expect(world.metric('RejectedEvents')).toHaveLength(1900);
  expect(world.metric('DualActivations')).toEqual(Array(100).fill(0));
});

test('accept, reject and the timer meet on each of 500 flows', { timeout: BUSY_MACHINE_MS }, async () => {
  const world = await startOffers();
  // Each flow's three deciding writes are held until all have been sent, and then let go in a rotating order.
  const held = new Map();
  let turn = 0;
  world.intercept(async (call, proceed) => {
    if (!isWinningWrite(call)) return proceed();
    const { Key, Item, ExpressionAttributeValues } = call.input;
    const writes = held.get((Key ?? Item).pk.S);
    const [channel] = JSON.parse((Item?.winner ?? ExpressionAttributeValues[':winner']).S);
    if (!writes.has(channel)) {
      writes.set(channel, gate());
      const gates = [...writes.values()];
      if (gates.length === 3) {
        turn++;
        for (const place of [0, 1, 2]) setImmediate(gates[(turn + place) % 3].open);
      }
    }
    await writes.get(channel).opened;
    return proceed();
  });

  const winners = new Set();
  for (const ids of groupsOf(20, numbered('o', 500))) {
    for (const id of ids) held.set(`offer/${id}`, new Map());
    await Promise.all(ids.map((id) => world.start(`offer/${id}`, { timeout: '30 s' })));
    await world.pass(30 * SECOND - 1);
    const answering = ids.map((id) =>
      Promise.all([world.send(`offer/${id}`, 'accept'), world.send(`offer/${id}`, 'reject')]),
    );
    await expect.poll(() => ids.every((id) => held.get(`offer/${id}`).size === 2)).toBe(true);
    world.clock.advance(1 + LANDING_TIME_MS);
    const answers = await Promise.all(answering);
    await world.idle();

    for (const [index, flow] of (await Promise.all(ids.map((id) => world.read(`offer/${id}`)))).entries()) {
      const winner = flow.winner.channel;
      const miss = { status: 409, body: { verdict: winner === 'timeout' ? 'expired' : 'lost', winner } };
      const win = { status: 200, body: { verdict: 'won', winner } };
      expect(answers[index]).toMatchObject(
        ['accept', 'reject'].map((sent) => (sent === winner ? win : miss)),
      );
      expect(flow.status).toBe('completed');
      expect(world.stepsRun(flow.id)).toEqual([STEP_OF[winner]]);
      winners.add(winner);
    }
  }

  expect(winners).toEqual(new Set(['accept', 'reject', 'timeout']));
  expect(world.logs('decided')).toHaveLength(500);
  expect(world.deadLetters()).toEqual([]);
});
