import { expect, test } from 'vitest';
import { AwsError } from '../../lib/local/aws/local-aws.ts';
import {
  inject,
  isAction,
  isWinningWrite,
  outage,
  queued,
  refuse,
  removeFrom,
  sendTo,
} from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { DAY, HOUR } from '../support/world.ts';
import { message, startBranch, startOffers, verdictsIn } from './offers.ts';

// To the rest of the system, a process has died when it writes nothing more and acknowledges nothing.
const dieBeforeRecording = (world) => void inject(world, isAction('PutItem'), refuse, 1);

test.each([
  ['API', (world) => world.send('offer/o-1', 'accept')],
  ['queue', (world) => world.enqueue(message('o-1', 'accept'))],
])('the branch runs when the %s handler dies right after the winning write', async (_handler, accept) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  inject(world, isWinningWrite, (proceed) => proceed().then(() => Promise.reject(outage())), 1);

  await accept(world);
  await world.idle();

  expect(world.logs('error')).toHaveLength(1);
  expect(await world.read('offer/o-1')).toMatchObject({ status: 'completed', outcome: 'accepted' });

  await world.pass(HOUR);
  expect(world.stepsRun('o-1')).toEqual(['fulfillOffer']);
  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['accept won']);
  expect([...queued(world, 'events'), ...world.deadLetters()]).toEqual([]);
});

test("a delivery that meets a step's lease stays, and runs the step once the holder has died", async () => {
  const holder = gate();
  const keys = [];
  const world = await startBranch({ work: ({ key }) => (keys.push(key) === 1 ? holder.opened : 'second') });
  await expect.poll(() => keys).toHaveLength(1);
  const [first] = queued(world, 'steps');
  const reads = inject(world, isAction('GetItem'), (proceed) => proceed().finally(secondDelivery.open));
  const secondDelivery = gate();
  await sendTo(world, 'steps', first.body);
  await secondDelivery.opened;
  reads.end();

  dieBeforeRecording(world);
  holder.open();
  await world.idle();
  await removeFrom(world, 'steps', first);
  expect(keys).toHaveLength(1);
  expect(queued(world, 'steps')).toHaveLength(1);
  await world.pass(HOUR);

  expect(keys).toEqual([keys[0], keys[0]]);
  expect(await world.read('job/j-1')).toMatchObject({
    outcome: 'done',
    steps: [{ attempts: 2, output: 'second' }],
  });
  expect(world.deadLetters()).toEqual([]);
});

test('a step that kills its process every time ends the flow as failed', async () => {
  let host: unknown;
  const world = await startBranch({ work: () => dieBeforeRecording(host) }, (started) => {
    host = started;
  });

  await world.pass(DAY);

  expect(await world.read('job/j-1')).toMatchObject({
    status: 'failed',
    steps: [{ status: 'failed', attempts: 6, error: 'The process ended before the step did.' }],
  });
  expect(world.metric('StepFailures')).toHaveLength(6);
  expect(world.metric('FailedFlows')).toEqual([1]);
  expect([...queued(world, 'steps'), ...world.deadLetters()]).toEqual([]);
});

test('the outcome does not wait for a schedule to be deleted, and stays when that fails', async () => {
  const world = await startOffers();
  await world.start('offer/o-1');
  await world.idle();
  const deleting = gate();
  const fault = inject(world, isAction('DeleteSchedule'), () => deleting.opened.then(refuse));

  await world.send('offer/o-1', 'accept');
  const flow = await world.result('offer/o-1');
  await expect.poll(() => fault.hits).toBeGreaterThan(0);
  deleting.open();
  await world.idle();

  expect(flow.outcome).toBe('accepted');
  expect(world.aws.schedules()).toHaveLength(1);

  await world.pass(4 * DAY);
  expect(await world.read('offer/o-1')).toEqual(flow);
  expect([...world.aws.schedules(), ...queued(world, 'timers'), ...world.deadLetters()]).toEqual([]);
});

test('a throttled delete is not tried again, since the next step would wait for that', async () => {
  const throttle = () => Promise.reject(new AwsError('ThrottlingException', 'Slow down.', 429));
  let fault: { hits: number };
  const world = await startBranch({ reserve: () => {}, ship: () => {} }, (started) => {
    fault = inject(started, isAction('DeleteSchedule'), throttle);
  });

  await world.idle();

  expect((await world.read('job/j-1')).outcome).toBe('done');
  expect(fault.hits).toBe(1);
});
