import { defineChoice, implement, RetryLater } from 'deferred-choice';
import { expect, test } from 'vitest';
import { inject, isAction, loseReply, queued, refuse, sendTo } from '../support/faults.ts';
import { WATCH } from '../support/watch.ts';
import { HOUR, MINUTE, startWorld, TIMER_LAG } from '../support/world.ts';
import { FLOW, queuedAlert, startAlerts, writes } from '../webhooks/alerts.ts';

const watch = defineChoice({ ...WATCH, onArmed: 'announce' });

async function startWatch(announce = (_world) => {}) {
  const calls = [];
  const run = ({ round, key, attempt, deadline }) => {
    calls.push({ round, key, attempt, deadline });
    announce(world);
  };
  const world = await startWorld(implement(watch, { announce: { attempts: 2, run } }), { frozen: true });
  return Object.assign(world, { calls });
}

test('onArmed runs once for each round, also for one that is decided as it is armed', async () => {
  const world = await startWatch();
  await world.send('watch/w-1', 'alert');
  const { body } = await world.start('watch/w-1');
  await world.start('watch/w-1');
  await world.idle();
  await world.post('watch/w-1', 'cancel');
  await world.post('watch/w-1', 'rearm');
  await world.pass(HOUR);

  expect(world.calls.map(({ round }) => round).sort()).toEqual([1, 2, 3]);
  expect(world.calls.find(({ round }) => round === 1).deadline).toBe(body.deadline);
  expect(new Set(world.calls.map(({ key }) => key)).size).toBe(3);
});

test('a hook runs once when its message comes twice, and a reply to its write is lost', async () => {
  const world = await startWatch();
  world.mappings.steps.pause();
  await world.start('watch/w-1');
  await world.idle();
  await sendTo(world, 'steps', queued(world, 'steps')[0].body);
  inject(world, writes('hook'), loseReply, 1);

  world.mappings.steps.resume();
  await world.pass(HOUR);

  expect(world.calls).toHaveLength(1);
  expect([...queued(world, 'steps'), ...world.deadLetters()]).toEqual([]);
});

test('a hook that keeps failing is dead-lettered, leaves the flow alone, and runs again when redriven', async () => {
  let isBroken = true;
  const world = await startWatch(() => {
    if (isBroken) throw new Error('The pager is off.');
  });
  await world.start('watch/w-1');
  await world.pass(HOUR);

  expect(world.calls).toHaveLength(2);
  expect((await world.read('watch/w-1')).status).toBe('waiting');
  expect(world.metric('FailedFlows')).toEqual([]);
  expect(world.logs('dead-letter')).toMatchObject([
    { id: 'w-1', round: 1, reason: 'The step "announce" failed for good.' },
  ]);

  isBroken = false;
  const [letter] = world.aws.messages(world.resources.deadLetters.steps);
  for (const _twice of [1, 2]) {
    await sendTo(world, 'steps', letter.body);
    await world.pass(MINUTE);
  }

  expect(world.calls.map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
  expect(new Set(world.calls.map(({ key }) => key)).size).toBe(1);
  expect(world.deadLetters()).toHaveLength(1);
});

test('a hook that kills its process every time is dead-lettered', async () => {
  const world = await startWatch((host) => void inject(host, isAction('PutItem'), refuse, 1));
  await world.start('watch/w-1');

  await world.pass(2 * HOUR);

  expect(world.calls).toHaveLength(2);
  expect(world.logs('dead-letter')).toHaveLength(1);
  expect(queued(world, 'steps')).toEqual([]);
});

test('a failed hook is not forgotten when its dead letter cannot be sent', async () => {
  const world = await startWatch(() => {
    throw new Error('The pager is off.');
  });
  const isDeadLetter = ({ input }) => input.QueueUrl === world.resources.deadLetters.steps.url;
  const fault = inject(world, isDeadLetter, refuse, 1);
  await world.start('watch/w-1');

  await world.pass(2 * HOUR);

  expect(fault.hits).toBe(1);
  expect(world.deadLetters()).toHaveLength(1);
});

test('onMissed is told of each lost and expired event once, and of no cancel', async () => {
  const world = await startAlerts();
  await Promise.all([world.start(FLOW), world.start('alerts/a-2')]);
  await world.send(FLOW, 'page', { text: 'first' });
  for (const _twice of [1, 2]) await world.send(FLOW, 'chat', { text: 'second' }, 'c-1');
  await world.post(FLOW, 'cancel');
  await world.pass(8 * HOUR + TIMER_LAG);
  await world.alert('page', 'late', 'alerts/a-2');
  await world.idle();

  expect(world.misses).toMatchObject([
    {
      id: 'a-1',
      round: 1,
      verdict: 'lost',
      payload: { text: 'second' },
      winner: { payload: { text: 'first' } },
    },
    { id: 'a-2', round: 1, verdict: 'expired', reason: 'late', winner: { channel: 'timeout' } },
  ]);
});

test("where no flow exists, a queued event is stored and missed, and a caller's is not", async () => {
  const world = await startAlerts();
  await world.enqueue(queuedAlert('page', 'queued'));
  await world.alert('page', 'called');
  await world.idle();

  expect(await world.verdicts()).toEqual({ queued: 'unmatched' });
  expect(world.misses).toMatchObject([{ eventId: 'queued', round: null, winner: null }]);

  expect((await world.start(FLOW)).status).toBe(201);
  expect((await world.alert('page', 'queued')).body.verdict).toBe('unmatched');
  expect((await world.alert('page', 'called')).body.verdict).toBe('won');
});

test('a hook that was still put off at the timeout runs again when redriven', async () => {
  const world = await startWatch(({ calls }) => {
    if (calls.length === 1) throw new RetryLater({ after: '2 hours' });
  });
  await world.start('watch/w-1', { timeout: '1 min' });
  await world.pass(HOUR);

  const [letter] = world.aws.messages(world.resources.deadLetters.steps);
  await sendTo(world, 'steps', letter.body);
  await world.pass(MINUTE);

  expect(world.calls).toHaveLength(2);
});
