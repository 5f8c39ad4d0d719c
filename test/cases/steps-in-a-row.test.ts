import { expect, test } from 'vitest';
import { numbered, startBranch } from '../engine/offers.ts';
import { inject, queued, refuse } from '../support/faults.ts';
import { HOUR } from '../support/world.ts';

/** What a branch of quick steps takes from the decision to its end. A read starts each invocation for a step. */
async function costOf(stepCount) {
  const cost = { writes: 0, reads: 0, messages: 0 };
  const KINDS = { PutItem: 'writes', UpdateItem: 'writes', GetItem: 'reads', SendMessage: 'messages' };
  const steps = Object.fromEntries(numbered('step', stepCount).map((name) => [name, () => name]));
  const world = await startBranch(steps, (started) =>
    started.intercept(({ action }, proceed) => {
      if (action in KINDS) cost[KINDS[action]]++;
      return proceed();
    }),
  );
  await world.idle();
  const spent = { ...cost };
  expect((await world.read('job/j-1')).steps.map(({ output }) => output)).toEqual(Object.keys(steps));
  return spent;
}

test('each further quick step costs one write, and no message or invocation', async () => {
  const one = await costOf(1);

  expect(await costOf(6)).toEqual({ ...one, writes: one.writes + 5 });
});

test('a process that dies in a chained step is followed by one that goes on from that step', async () => {
  const calls = [];
  let host: unknown;
  let death: { end(): void };
  const step = (name) => (context) => {
    calls.push({ name, ...context });
    // To the rest of the system, a process has died when it writes nothing more and acknowledges nothing.
    if (name === 'second' && context.attempt === 1) death = inject(host, () => true, refuse);
    return name;
  };
  const steps = Object.fromEntries(['first', 'second', 'third'].map((name) => [name, step(name)]));
  const world = await startBranch(steps, (started) => {
    host = started;
  });
  await world.idle();
  death.end();
  // All that is left to take the branch up is the message of its first step.
  expect(queued(world, 'steps').map(({ body }) => JSON.parse(body).index)).toEqual([0]);

  await world.pass(HOUR);

  expect(calls.map(({ name, attempt }) => `${name} ${attempt}`)).toEqual([
    'first 1',
    'second 1',
    'second 2',
    'third 1',
  ]);
  expect(calls[2]).toMatchObject({ key: calls[1].key, outputs: { first: 'first' } });
  expect((await world.read('job/j-1')).outcome).toBe('done');
  expect([...queued(world, 'steps'), ...world.deadLetters()]).toEqual([]);
});
