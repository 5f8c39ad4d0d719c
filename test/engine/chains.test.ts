import { defineChoice, implement } from 'deferred-choice';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { gate } from '../support/gate.ts';
import { DAY, HOUR, MINUTE, startWorld } from '../support/world.ts';

const FLOW = 'order/o-1';
const Order = z.strictObject({ eur: z.number(), approvers: z.array(z.string()), level: z.int().default(0) });
const START = { input: { eur: 10, approvers: ['ann', 'bob'] } };

function nextLevel({ input, winner }) {
  if (winner.channel === 'send-back') return { input: { ...input, level: -1 }, timeout: '1 hour' };
  if (winner.channel === 'resubmit') return { input: { ...input, ...winner.payload, level: 0 } };
  const level = input.level + 1;
  return winner.channel === 'approve' && level < input.approvers.length && { input: { ...input, level } };
}

async function startOrder({ note = () => {}, retention = '', ...options } = {}) {
  const ran = [];
  const implementation = (changes) => {
    const choice = defineChoice({
      name: 'order',
      input: Order,
      recipients: ({ input }) => [input.approvers[input.level] ?? 'buyer'],
      tags: ({ round }) => ({ round }),
      channels: [
        { name: 'approve', when: ({ input }) => input.level >= 0, steps: ['note'], link: true },
        { name: 'send-back', when: ({ input }) => input.level >= 0, steps: [], link: true },
        { name: 'resubmit', when: ({ input }) => input.level < 0, payload: z.any(), steps: [], link: true },
      ],
      timeout: { after: '90 days', steps: [] },
      onArmed: 'announce',
      onCancel: 'undo',
      repeat: nextLevel,
      ...options,
      ...changes,
    });
    const noting = (step) => (context) => void ran.push(`${step} ${context.round}`);
    return implement(choice, { note, announce: noting('announce'), undo: noting('undo') });
  };
  const world = await startWorld(implementation({}), { frozen: true, retention });
  const started = (await world.start(FLOW, START)).body;
  await world.idle();
  const send = (channel, by, payload = {}) =>
    world.request('POST', `/flows/${FLOW}/events/${channel}?by=${by}`, payload);
  async function answer(channel, by, payload = {}) {
    const { body } = await send(channel, by, payload);
    await world.idle();
    return body;
  }
  const redeploy = (changes) => world.deploy(implementation(changes));
  return Object.assign(world, { ran, started, sendAs: send, answer, redeploy });
}

const winners = async (world) =>
  (await world.history(FLOW))
    .filter(({ verdict }) => verdict === 'won')
    .map(({ channel }) => channel)
    .sort();

test('one id goes through two levels and a send-back, and ends with the last approval', async () => {
  const world = await startOrder();
  await world.answer('approve', 'ann');
  expect(await world.read(FLOW)).toMatchObject({
    round: 2,
    tags: { round: '2' },
    recipients: [{ name: 'bob' }],
  });
  await world.answer('send-back', 'bob');
  await world.answer('resubmit', 'buyer', { eur: 8 });
  await world.answer('approve', 'ann');
  await world.answer('approve', 'bob');

  expect(await world.read(FLOW)).toMatchObject({
    round: 5,
    status: 'completed',
    outcome: 'approve',
    input: { eur: 8 },
  });
  expect(await winners(world)).toEqual(['approve', 'approve', 'approve', 'resubmit', 'send-back']);
  expect((await world.start(FLOW, START)).status).toBe(200);
});

test('a timeout that the function gives is for that round alone', async () => {
  const world = await startOrder();
  const waitMs = async () => Date.parse((await world.read(FLOW)).deadline) - world.clock.nowMs();

  await world.answer('send-back', 'ann');
  expect(await waitMs()).toBe(HOUR);
  await world.answer('resubmit', 'buyer');
  expect(await waitMs()).toBe(90 * DAY);
});

test('a channel that when left out has no link, and its event is unmatched', async () => {
  const world = await startOrder();

  expect(Object.keys(world.started.recipients[0].links)).toEqual(['approve', 'send-back']);
  expect(await world.answer('resubmit', 'ann')).toMatchObject({ verdict: 'unmatched', reason: 'no-channel' });
  expect((await world.read(FLOW)).status).toBe('waiting');
});

test("an earlier round's link never answers a later one, though it is the same person's", async () => {
  const world = await startOrder();
  await world.answer('send-back', 'ann');
  await world.answer('resubmit', 'buyer');

  const headers = { accept: 'application/json' };
  const reply = await fetch(world.started.recipients[0].links.approve, { method: 'POST', headers });

  expect(reply.status).toBe(409);
  expect(await world.read(FLOW)).toMatchObject({ round: 3, status: 'waiting' });
});

test("an earlier round's page tells how its own chain ended, though a rearm began another", async () => {
  const world = await startOrder();
  const page = async () =>
    (await fetch(world.started.recipients[0].links.approve, { headers: { accept: 'text/html' } })).text();
  await world.answer('approve', 'ann');
  await world.answer('approve', 'bob');

  expect((await world.post(FLOW, 'rearm')).body).toMatchObject({ round: 3 });
  expect(await page()).toMatch(/went on, and ended on .* “Approve”/);
  await world.post(FLOW, 'cancel');
  await world.idle();
  expect(await page()).toMatch(/went on, and ended on .* “Approve”/);
});

describe('a cancel that comes while a branch runs', () => {
  async function cancelDuring(world, by, step) {
    await world.sendAs('approve', by);
    const cancel = await world.post(FLOW, 'cancel', {}, 'stop');
    expect(cancel).toMatchObject({ status: 202, body: { verdict: 'pending', ending: true } });
    step.open();
    await world.pass(MINUTE);
    return (await world.post(FLOW, 'cancel', {}, 'stop')).body;
  }

  test('wins the next round at once, so a half-approved order does not end as approved', async () => {
    const step = gate();
    const world = await startOrder({ note: () => step.opened });

    expect(await cancelDuring(world, 'ann', step)).toMatchObject({
      verdict: 'won',
      round: 2,
      duplicate: true,
    });
    expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'completed', outcome: 'cancelled' });
    expect(world.ran).toEqual(['announce 1', 'undo 2']);
    expect(await winners(world)).toEqual(['approve', 'cancel']);
  });

  test('loses if that branch was the last', async () => {
    const step = gate();
    const world = await startOrder({ note: ({ round }) => round === 2 && step.opened });
    await world.answer('approve', 'ann');

    expect(await cancelDuring(world, 'bob', step)).toEqual(expect.not.objectContaining({ ending: true }));
    expect(await world.history(FLOW)).toContainEqual(
      expect.objectContaining({ channel: 'cancel', verdict: 'lost' }),
    );
    expect(await world.read(FLOW)).toMatchObject({ round: 2, outcome: 'approve' });
  });
});

test('the function is asked after a timeout, and not after a cancel', async () => {
  const world = await startOrder({ repeat: () => true });
  await world.post(FLOW, 'skip-timer');
  await world.idle();
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting', previousOutcome: 'timeout' });

  await world.post(FLOW, 'cancel');
  await world.idle();
  expect(await world.read(FLOW)).toMatchObject({ round: 2, outcome: 'cancelled' });
});

test.each([
  ['throws', () => JSON.parse('{'), /threw SyntaxError/],
  ['gives nothing', () => {}, /must give true, false or/],
  ['gives a promise', async () => true, /no promise/],
  ['gives an input that the schema refuses', () => ({ input: { eur: 'ten' } }), /refused.*eur/],
  ['gives a deadline that has passed', () => ({ deadline: new Date(0) }), /refused.*deadline/],
  [
    'gives a round without recipients',
    ({ input }) => ({ input: { ...input, approvers: [''] } }),
    /recipient/,
  ],
])('a function that %s fails the flow, and a retry asks again', async (_, repeat, error) => {
  const world = await startOrder({ repeat });
  await world.answer('approve', 'ann');
  expect(await world.read(FLOW)).toMatchObject({
    status: 'failed',
    outcome: null,
    error: expect.stringMatching(error),
  });

  await world.redeploy({ repeat: nextLevel });
  await world.post(FLOW, 'retry');
  await world.idle();
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting', input: { level: 1 } });
});

test('a deadline that comes too near before its round is armed fails the flow, and repeats no step', async () => {
  let steps = 0;
  const world = await startOrder({ note: () => void steps++ });
  await world.redeploy({
    // The deadline is checked first, and then the input.
    repeat: ({ input }) => ({ input, deadline: new Date(world.clock.nowMs() + 1000) }),
    input: Order.refine(() => {
      world.clock.advance(1);
      return true;
    }),
  });
  await world.answer('approve', 'ann');

  expect(await world.read(FLOW)).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/deadline/),
  });
  expect(steps).toBe(1);
});

test('a chain whose function has left the deployment fails, and does not end as approved', async () => {
  const world = await startOrder();
  await world.redeploy({ repeat: false });
  await world.answer('approve', 'ann');

  expect(await world.read(FLOW)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('no longer deployed'),
  });
});

test("a retention keeps a chain's rounds until it has ended", async () => {
  const world = await startOrder({ retention: '1 day' });
  await world.answer('approve', 'ann');
  await world.pass(30 * DAY);
  expect(await winners(world)).toEqual(['approve']);

  await world.answer('approve', 'bob');
  await world.pass(2 * DAY);
  expect((await world.request('GET', `/flows/${FLOW}/history`)).status).toBe(404);
});

test.each([
  ['no channel', () => false, /no channel/],
  ['a promise', async () => false, /true or false/],
])('a start is refused if when gives %s', async (_, when, detail) => {
  const choice = defineChoice({
    name: 'order',
    channels: [{ name: 'go', when, steps: [] }],
    timeout: { after: '1 day', steps: [] },
  });
  const world = await startWorld(implement(choice, {}));

  expect(await world.start(FLOW)).toMatchObject({
    status: 422,
    body: { detail: expect.stringMatching(detail) },
  });
});

test('why an input was refused is shown to readers, and to no log or lesser grant', async () => {
  const world = await startOrder({
    repeat: ({ input }) => ({ input: { ...input, 'ann@private.example': 1 } }),
  });
  await world.answer('approve', 'ann');

  expect((await world.read(FLOW)).error).toContain('private');
  expect(JSON.stringify([world.lines, (await world.start(FLOW, START)).body])).not.toContain('private');
});

test('what a function throws, or rejects with, stays out of the log', async () => {
  const world = await startOrder({
    repeat: () => {
      throw new RangeError('Too much for ann');
    },
  });
  await world.answer('approve', 'ann');
  expect((await world.read(FLOW)).error).toContain('Too much for ann');
  await world.redeploy({ repeat: () => Promise.reject(new Error('Too much for ann')) });
  await world.post(FLOW, 'retry');
  await world.idle();

  expect((await world.read(FLOW)).error).toContain('no promise');
  expect(JSON.stringify(world.lines)).toContain('threw RangeError');
  expect(JSON.stringify(world.lines)).not.toContain('Too much');
});

test('the round that a pending cancel wins has no recipients', async () => {
  const world = await startOrder({ repeat: () => JSON.parse('{') });
  await world.answer('approve', 'ann');
  expect((await world.post(FLOW, 'cancel')).body).toMatchObject({ verdict: 'pending' });
  await world.redeploy({ repeat: nextLevel });
  await world.post(FLOW, 'retry');
  await world.idle();

  const flow = await world.read(FLOW);
  expect(flow).toMatchObject({ round: 2, outcome: 'cancelled' });
  expect(flow.recipients).toBeUndefined();
});
