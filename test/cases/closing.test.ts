import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../support/world.ts';
import { entryOf, FIRST_LOOK, startWatch, toWatch } from './situations.ts';

const FLOW = 'watch/w-1';
const withGrace = (grace) => ({ timeout: { after: '8 hours', steps: [], ...(grace && { grace }) } });

/** A flow at its deadline, with the event `timely` stuck on the queue since a second before. */
async function startBehindBacklog(options = {}, stuck = toWatch('timely')) {
  const world = await startWatch(options);
  await world.pass(8 * HOUR - SECOND);
  world.mappings.events.pause();
  await world.enqueue(stuck);
  await world.pass(SECOND);
  const drain = () => {
    world.mappings.events.resume();
    return world.idle();
  };
  return Object.assign(world, { drain });
}

test('with an empty queue, the timeout is written 30 s after the deadline', async () => {
  const world = await startWatch();

  await world.pass(8 * HOUR + FIRST_LOOK - 1);
  expect((await world.read(FLOW)).status).toBe('waiting');

  await world.pass(SECOND);
  expect((await world.read(FLOW)).outcome).toBe('timeout');
  expect(world.metric('Faults')).toEqual([]);
});

test.each([['3 minutes', 3 * MINUTE]])(
  'with the grace %s, an event that is handled just inside it wins',
  async (grace, graceMs) => {
    const world = await startBehindBacklog(withGrace(grace));

    await world.pass(graceMs);
    await world.drain();

    expect(await world.history(FLOW)).toMatchObject([{ eventId: 'timely', verdict: 'won' }]);
    expect(world.metric('Faults')).toEqual([]);
  },
);

test.each([
  ['2 minutes', 2 * MINUTE, ['grace-ran-out', 'overtaken']],
  ['0 s', 0, ['overtaken']],
])(
  'when the grace %s runs out, a timely event is overtaken, with an alarm',
  async (grace, graceMs, faults) => {
    const world = await startBehindBacklog(withGrace(grace));

    await world.pass(FIRST_LOOK + graceMs + SECOND);
    expect((await world.read(FLOW)).outcome).toBe('timeout');
    await world.drain();

    const overtaken = { eventId: 'timely', verdict: 'expired', reason: 'overtaken' };
    expect(await entryOf(world, FLOW, 'timely')).toMatchObject({ ...overtaken, winner: 'timeout' });
    expect(world.missed).toMatchObject([overtaken]);
    expect(await world.send(FLOW, 'alert', {}, 'timely')).toMatchObject({ status: 409, body: overtaken });
    expect(world.logs('overtaken')).toMatchObject([{ choice: 'watch', id: 'w-1' }]);
    expect(world.lines.filter(({ level }) => level === 'ERROR').map(({ event }) => event)).toEqual(faults);
    expect(world.metric('Faults')).toHaveLength(faults.length);
  },
);

test('a late event expires at once while the round closes, and a timely one still wins', async () => {
  const world = await startBehindBacklog();
  await world.pass(MINUTE);

  const late = await world.send(FLOW, 'alert', {}, 'late');
  await world.drain();

  const expired = { verdict: 'expired', reason: 'late', winner: null };
  expect(late).toMatchObject({ status: 409, body: { ...expired, status: 'waiting' } });
  expect((await world.read(FLOW)).winner).toMatchObject({ eventId: 'timely' });
  expect((await world.send(FLOW, 'alert', {}, 'late')).body).toMatchObject({
    verdict: 'expired',
    reason: 'late',
    duplicate: true,
  });
  expect(world.missed).toMatchObject([{ eventId: 'late', verdict: 'expired', reason: 'late' }]);
  expect(world.metric('Faults')).toEqual([]);
});

test('a late cancel ends a repeating flow, though a timely event wins the round', async () => {
  const world = await startBehindBacklog({ repeat: true });
  await world.pass(MINUTE);

  const cancel = await world.post(FLOW, 'cancel');
  await world.drain();
  await world.pass(HOUR);

  expect(cancel).toMatchObject({ status: 202, body: { ending: true } });
  expect(await world.read(FLOW)).toMatchObject({ round: 1, status: 'completed', outcome: 'alert' });
});

test.each([
  ['before the deadline', -MINUTE],
  ['while the round closes', MINUTE],
])('skip-timer %s does not wait for the queue', async (_when, offsetMs) => {
  const world = await startWatch();
  world.mappings.events.pause();
  await world.enqueue(toWatch('other', { id: 'w-2' }));
  await world.pass(8 * HOUR + offsetMs);
  expect((await world.read(FLOW)).status).toBe('waiting');

  const skip = await world.post(FLOW, 'skip-timer');

  expect(skip.body.winner).toBe('timeout');
  expect((await world.read(FLOW)).outcome).toBe('timeout');
});

test('a queue that is never empty, but has no backlog, delays a timeout by under two minutes and one write', async () => {
  const world = await startWatch();
  await world.pass(8 * HOUR);
  const busy = ({ input }) => input.QueueUrl === world.resources.queues.events.url && input.AttributeNames;
  const Attributes = { ApproximateNumberOfMessages: '3', ApproximateNumberOfMessagesNotVisible: '20' };
  let writes = 0;
  world.intercept((call, proceed) => {
    if (call.action === 'PutItem') writes++;
    return busy(call) ? Promise.resolve({ Attributes }) : proceed();
  });

  await world.pass(100 * SECOND);
  expect(await world.read(FLOW)).toMatchObject({ status: 'waiting', closing: true });
  await world.pass(19 * SECOND);

  expect((await world.read(FLOW)).outcome).toBe('timeout');
  expect(writes).toBe(2);
  expect(world.metric('Faults')).toEqual([]);
  expect(world.metric('TimerLateness')[0]).toBeLessThan(SECOND);
});

test('a message that its sender delayed by 15 minutes holds up no timeout', async () => {
  const world = await startWatch({ timeout: { after: '30 s', steps: [] } });
  const MessageBody = JSON.stringify(toWatch('later', { id: 'w-2' }));
  await new SQSClient(world.aws.clientConfig).send(
    new SendMessageCommand({ QueueUrl: world.resources.queues.events.url, MessageBody, DelaySeconds: 900 }),
  );

  await world.pass(33 * SECOND);

  expect((await world.read(FLOW)).outcome).toBe('timeout');
});
