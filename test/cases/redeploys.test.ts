import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { redrive } from '../cli/cli.ts';
import { expectFault } from '../support/faults.ts';
import { DAY, HOUR, startWorld } from '../support/world.ts';
import { deliver, environment, webhook } from '../webhooks/own-url.ts';

const FLOW = 'claim/c-1';
const Note = z.object({ note: z.string() });
const note = { note: 'No receipt' };
const timeout = { after: '1 day', steps: [] } as const;

function claimWith(channel) {
  const channels = [{ steps: ['tell'], outcome: 'rejected', ...channel }] as const;
  return implement(defineChoice({ name: 'claim', channels, timeout }), {
    tell: ({ winner }) => winner.payload.note ?? null,
  });
}

/** A flow that was armed with the channel `reject`, which is now called `decline`. */
async function startRenamed(channel, renaming = {}) {
  const world = await startWorld(claimWith({ name: 'reject', ...channel }), { frozen: true, environment });
  const { links } = (await world.start(FLOW)).body;
  const rename = (more) => world.deploy(claimWith({ name: 'decline', ...channel, ...more }));
  await rename(renaming);
  return Object.assign(world, { links, addFormerly: () => rename({ formerly: ['reject'] }) });
}

const expectRejected = async (world) =>
  expect(await world.result(FLOW)).toMatchObject({
    outcome: 'rejected',
    winner: { channel: 'reject' },
    steps: [{ output: note.note }],
  });

test('with formerly, a renamed channel checks its payload as before', async () => {
  const world = await startRenamed({ payload: Note }, { formerly: ['reject'] });

  expect((await world.send(FLOW, 'reject')).status).toBe(422);
  expect((await world.send(FLOW, 'reject', note)).body.verdict).toBe('won');

  await expectRejected(world);
  expect(world.metric('Faults')).toEqual([]);
});

test('without formerly, its events are put off with an alarm, and count once it is added', async () => {
  const world = await startRenamed({ payload: Note, link: true });

  expect((await world.send(FLOW, 'reject', note)).status).toBe(503);
  expect((await world.send(FLOW, 'reject')).status).toBe(503);
  expect((await world.request('POST', new URL(world.links.reject).pathname, {})).status).toBe(503);
  await world.enqueue({ choice: 'claim', id: 'c-1', channel: 'reject', payload: note });
  await world.pass(6 * HOUR);

  expect((await world.read(FLOW)).status).toBe('waiting');
  expect(world.deadLetters()).toHaveLength(1);
  expectFault(world, 'definition-gone', { choice: 'claim', id: 'c-1', channel: 'reject' });

  await world.addFormerly();
  await redrive(world, 'events');
  await expectRejected(world);
});

test('a round that times out with such a channel raises the alarm, though no event came', async () => {
  const world = await startRenamed({ payload: Note });

  await world.pass(2 * DAY);

  expect((await world.read(FLOW)).outcome).toBe('timeout');
  expectFault(world, 'definition-gone', { choice: 'claim', id: 'c-1', channel: 'reject' });
});

test('a renamed channel that had no schema answers from the plan, and takes no payload', async () => {
  const world = await startRenamed({});

  expect((await world.send(FLOW, 'reject', note)).status).toBe(422);
  expect((await world.send(FLOW, 'reject')).body.verdict).toBe('won');

  expect((await world.result(FLOW)).outcome).toBe('rejected');
  expect(world.metric('Faults')).toEqual([]);
});

test("a renamed webhook's delivery counts with formerly", async () => {
  const world = await startRenamed({ payload: Note, webhook }, { formerly: ['reject'] });

  expect((await deliver(world, FLOW, 'reject', note, 'd-1')).body.verdict).toBe('won');
  await expectRejected(world);
});

test('a child answers after its step was dropped and kept as retired, and its parent goes on', async () => {
  const review = defineChoice({
    name: 'review',
    channels: [{ name: 'approve', steps: [], outcome: 'approved', link: true }],
    timeout,
  });
  const orderWith = (steps) => defineChoice({ name: 'order', channels: [{ name: 'place', steps }], timeout });
  const ask = () => ({});
  const ship = ({ outputs }) => outputs.ask.outcome;
  const before = implement(orderWith([{ name: 'ask', choice: review }, 'ship']), { ask, ship });
  const world = await startWorld(before, { frozen: true });
  await world.start('order/o-1');
  await world.send('order/o-1', 'place');
  await world.idle();
  const child = `review/${(await world.read('order/o-1')).steps[0].child.id}`;

  await world.deploy(implement(orderWith(['ship']), { ship }, { retired: { ask } }));

  expect((await world.send(child, 'approve')).body.verdict).toBe('won');
  expect(await world.result('order/o-1')).toMatchObject({ steps: [{}, { output: 'approved' }] });
  expect(world.metric('Faults')).toEqual([]);
});
