import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { expectFault } from '../support/faults.ts';
import { DAY, HOUR, SECOND, startWorld } from '../support/world.ts';
import { startWatch, watchWith } from './situations.ts';

const FLOW = 'watch/w-1';
const timeout = { after: '8 hours', steps: [] } as const;
const other = implement(defineChoice({ name: 'other', channels: [{ name: 'go', steps: [] }], timeout }), {});

async function startRemoved() {
  const world = await startWatch();
  await world.deploy(other);
  return world;
}

test('a flow of a removed choice can be read, listed and moved, and then times out', async () => {
  const world = await startRemoved();

  expect((await world.post(FLOW, 'deadline', { timeout: '1 hour' })).status).toBe(200);
  expect((await world.request('GET', '/flows/watch')).body.items).toMatchObject([{ id: 'w-1' }]);
  expect((await world.read(FLOW)).status).toBe('waiting');
  await world.pass(2 * HOUR);

  expect(await world.history(FLOW)).toMatchObject([{ channel: 'timeout', outcome: 'timeout' }]);
  expect((await world.start('watch/w-2')).status).toBe(404);
});

test.each([
  ['cancel', 'cancelled'],
  ['skip-timer', 'timeout'],
])('%s ends a flow of a removed choice', async (action, outcome) => {
  const world = await startRemoved();

  expect(await world.post(FLOW, action)).toMatchObject({ status: 200, body: { verdict: 'won' } });

  expect((await world.result(FLOW)).outcome).toBe(outcome);
});

test("a removed choice's step fails with the deployment's alarm, and retry runs it once it is back", async () => {
  const world = await startRemoved();

  expect((await world.send(FLOW, 'alert')).body.verdict).toBe('won');
  await world.pass(HOUR);
  expect((await world.read(FLOW)).status).toBe('failed');
  expectFault(world, 'definition-gone', { choice: 'watch', id: 'w-1', step: 'work' });
  expect((await world.post(FLOW, 'retry')).status).toBe(200);
  await world.pass(HOUR);

  await world.deploy(watchWith());
  await world.post(FLOW, 'retry');
  expect(await world.result(FLOW)).toMatchObject({ outcome: 'alert', steps: [{ output: 'worked' }] });
});

test('a repeating flow that cannot be armed again fails with its step recorded, and retry arms it', async () => {
  const review = defineChoice({ name: 'review', channels: [{ name: 'approve', steps: [] }], timeout });
  const channels = [{ name: 'alert', steps: [{ name: 'ask', choice: review }] }] as const;
  const asked = [];
  const watch = implement(defineChoice({ name: 'watch', channels, timeout, repeat: true }), {
    ask: ({ round }) => void asked.push(round) ?? {},
  });
  const world = await startWorld(watch, { frozen: true });
  await world.start(FLOW);
  await world.send(FLOW, 'alert');
  await world.idle();
  await world.deploy(implement(review, {}));

  // The step waits for a child, so it can finish with none of its choice's code deployed.
  await world.pass(DAY);

  expect(await world.read(FLOW)).toMatchObject({
    round: 1,
    status: 'failed',
    error: expect.stringContaining('no longer deployed'),
    steps: [{ status: 'completed', output: { outcome: 'timeout' } }],
  });
  expectFault(world, 'definition-gone', { choice: 'watch', id: 'w-1' });

  await world.deploy(watch);
  expect((await world.post(FLOW, 'retry')).status).toBe(200);
  await world.pass(SECOND);

  const armed = await world.read(FLOW);
  expect(armed).toMatchObject({ round: 2, status: 'waiting', previousOutcome: 'alert' });
  expect(armed).not.toHaveProperty('error');
  expect(asked).toEqual([1]);
  expect(world.deadLetters()).toEqual([]);
});
