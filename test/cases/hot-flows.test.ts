import { setTimeout } from 'node:timers/promises';
import { defineChoice, implement } from 'deferred-choice';
import { expect, onTestFinished, test } from 'vitest';
import { numbered } from '../engine/offers.ts';
import { inject } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { MINUTE, SECOND } from '../support/world.ts';
import { startStack } from '../upgrade/stack.ts';
import * as today from '../upgrade/today.ts';
import { counts, startWatch, WORK_TIME } from './situations.ts';

const FLOW = 'watch/w-1';
const HOLDING = { repeat: true, holdEarly: '10 minutes' } as const;

const isFlowWrite = ({ action, input }) => action !== 'GetItem' && (input.Item ?? input.Key)?.sk.S === 'flow';

async function startRunning(options) {
  const world = await startWatch({ ...HOLDING, ...options });
  await world.send(FLOW, options.channels?.[0].name ?? 'alert');
  await world.pass(SECOND);
  return world;
}

test('300 events at once neither starve a step of 50 ms nor get a 5xx', async () => {
  const watch = defineChoice({
    name: 'watch',
    channels: [{ name: 'alert', steps: ['work'] }],
    timeout: { after: '8 hours', steps: [] },
    ...HOLDING,
  });
  const rounds = [];
  const [allArrived, storm] = [gate(), gate()];
  const work = ({ round }) => storm.opened.then(() => setTimeout(50, rounds.push(round)));
  const world = await startStack(() => implement(watch, { work }));
  onTestFinished(world.close);
  world.update(today);
  world.connect();
  await world.start(FLOW);
  await world.send(FLOW, 'alert');
  await expect.poll(async () => (await world.read(FLOW)).steps[0].status).toBe('running');

  // However slow the machine, the events begin together, and the step's 50 ms with their first write to the flow.
  inject(world, isFlowWrite, (proceed) => proceed().finally(storm.open));
  const { api } = world.handlers;
  let arrived = 0;
  world.handlers.api = (event) => {
    if (++arrived === 300) allArrived.open();
    return allArrived.opened.then(() => api(event));
  };

  const answers = await Promise.all(numbered('e', 300).map((id) => world.send(FLOW, 'alert', {}, id)));
  await world.idle();

  expect(counts(answers.map(({ status }) => status).filter((status) => status >= 500))).toEqual({});
  const { status, round } = await world.read(FLOW);
  expect(status).toBe('waiting');
  expect(rounds).toEqual(Array.from({ length: round - 1 }, (_, index) => index + 1));
  await world.pass(MINUTE);
  expect(world.logs('error')).toEqual([]);
});

test('of 60 events at once on one channel, 25 are held', async () => {
  const world = await startRunning({});
  const writes = inject(world, isFlowWrite, (proceed) => proceed());

  const answers = await Promise.all(numbered('e', 60).map((id) => world.send(FLOW, 'alert', {}, id)));
  await world.idle();

  expect(
    counts(answers.map(({ status, body }) => [status, body.verdict, body.reason].join(' ').trim())),
  ).toEqual({
    '202 pending': 25,
    '404 unmatched hold-full': 35,
  });
  // If all tried again after each write that succeeds, 25 holds would take 1,200 tries.
  expect(writes.hits).toBeLessThan(900);
});

test('an event on the top channel wins, though ten lower ones are full of holds', async () => {
  const low = numbered('low', 10);
  const world = await startRunning({ channels: ['top', ...low].map((name) => ({ name, steps: ['work'] })) });
  const verdicts = [];
  for (const channel of low) {
    for (const id of numbered(channel, 25))
      verdicts.push((await world.send(FLOW, channel, {}, id)).body.verdict);
  }
  expect(counts(verdicts)).toEqual({ pending: 250 });

  const top = await world.send(FLOW, 'top', {}, 'urgent');
  await world.pass(WORK_TIME);

  expect(top).toMatchObject({ status: 202, body: { verdict: 'pending' } });
  expect(await world.read(FLOW)).toMatchObject({ round: 2, winner: { eventId: 'urgent' } });
});
