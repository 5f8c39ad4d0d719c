import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { driverOf, MINUTE_MS } from './driver.ts';
import { alarmsOn } from './harness/alarms.ts';
import { deploy } from './harness/deploy.ts';
import { synthesize } from './harness/synthesize.ts';

const synthesized = await synthesize(() => import('./overrun/app.ts'));

async function deployed() {
  const stack = driverOf(await deploy(synthesized));
  onTestFinished(stack.close);
  return {
    ...stack,
    signsOfLife: () => stack.lines.filter((line) => line.stillRunning).length,
    alarms: () => alarmsOn(stack.template, stack.meter.points, stack.nowMs()),
  };
}

test('a step that ignores its signal is stopped, which costs one attempt and raises no alarm', async () => {
  const stack = await deployed();
  await stack.start('chore/c-1');
  await stack.post('chore/c-1/events/ignore');
  const signsOfLife = stack.signsOfLife();
  await setTimeout(200);

  expect(signsOfLife).toBeGreaterThan(0);
  expect(stack.signsOfLife()).toBe(signsOfLife);
  expect(stack.aws.messages(stack.outputs.StepQueueUrl)).toMatchObject([{ state: 'delayed' }]);
  expect(stack.alarms()).toEqual([]);

  await stack.advanceTo(stack.nowMs() + 2 * MINUTE_MS);
  expect(await stack.get('chore/c-1')).toMatchObject({ steps: [{ attempts: 2, output: 'done' }] });
  expect(stack.logOf('chore/c-1').filter(({ event }) => event === 'step-failed')).toHaveLength(1);
  expect(stack.iam.denied).toEqual([]);
});

test('a crash beside a stopped step still raises the alarm', async () => {
  const stack = await deployed();
  await stack.start('chore/c-1');
  await stack.post('chore/c-1/events/ignore');
  stack.troubles.set(stack.functionId('events'), 'crashing');
  await stack.enqueue(stack.outputs.EventQueueUrl, { choice: 'chore', id: 'c-1', channel: 'heed' });

  expect(stack.alarms()).toEqual(['FunctionErrors']);
});

test("a hook that is stopped in its last attempt is one dead letter, and isn't run again", async () => {
  const stack = await deployed();
  await stack.start('notice/n-1');
  await stack.advanceTo(stack.nowMs() + 10 * MINUTE_MS);

  expect(stack.logOf('notice/n-1').map(({ event }) => event)).toEqual(['step-failed', 'dead-letter']);
  expect(stack.bodiesIn(stack.outputs.StepDeadLettersUrl)).toMatchObject([{ kind: 'hook', id: 'n-1' }]);
});

test('a step that heeds its signal keeps its process', async () => {
  const stack = await deployed();
  await stack.start('chore/c-1');
  await stack.post('chore/c-1/events/heed');
  await stack.advanceTo(stack.nowMs() + 2 * MINUTE_MS);

  expect(await stack.get('chore/c-1')).toMatchObject({ steps: [{ attempts: 2, output: 'done' }] });
  stack.expectNoFaults();
});
