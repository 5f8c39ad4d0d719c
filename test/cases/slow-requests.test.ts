import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { redrive } from '../cli/cli.ts';
import { HOUR, MINUTE, SECOND, startWorld } from '../support/world.ts';
import { entryOf, stall, startWatch, throttleEvents, toWatch, WORK_TIME, watchWith } from './situations.ts';

const FLOW = 'watch/w-1';

async function finishRound(world) {
  await world.pass(SECOND);
  await world.send(FLOW, 'alert');
  await world.pass(WORK_TIME + SECOND);
}

/** The flow `spend/s-1`, for 10, whose approval has gone to the dead-letter queue. */
async function startWithDeadApproval() {
  const spend = defineChoice({
    name: 'spend',
    input: z.object({ eur: z.number() }),
    channels: [{ name: 'approve', steps: [] }],
    timeout: { after: '1 day', steps: [] },
    repeat: true,
  });
  const world = await startWorld(implement(spend, {}), { frozen: true });
  await world.start('spend/s-1', { input: { eur: 10 } });
  const endThrottling = throttleEvents(world);
  await world.enqueue({ choice: 'spend', id: 's-1', channel: 'approve', eventId: 'for-10' });
  await world.pass(6 * HOUR);
  endThrottling();
  expect(world.deadLetters()).toHaveLength(1);
  return world;
}

test('an approval that was dead-lettered in round 1 does not win round 2 when it is put back', async () => {
  const world = await startWithDeadApproval();
  await world.post('spend/s-1', 'cancel');
  await world.pass(MINUTE);
  await world.post('spend/s-1', 'rearm', { input: { eur: 10_000 } });
  await world.pass(MINUTE);

  await redrive(world, 'events');

  expect(await world.read('spend/s-1')).toMatchObject({
    round: 2,
    status: 'waiting',
    input: { eur: 10_000 },
  });
  expect(await entryOf(world, 'spend/s-1', 'for-10')).toMatchObject({
    verdict: 'unmatched',
    reason: 'earlier-round',
  });
});

test('an approval that is put back in its own round wins it', async () => {
  const world = await startWithDeadApproval();

  await redrive(world, 'events');

  expect(await entryOf(world, 'spend/s-1', 'for-10')).toMatchObject({ verdict: 'won', round: 1 });
});

test('a late message that claims an earlier first time still cannot win', async () => {
  const world = await startWatch();
  const inTime = String(world.clock.nowMs() + HOUR);
  await world.pass(8 * HOUR + SECOND);

  await new SQSClient(world.aws.clientConfig).send(
    new SendMessageCommand({
      QueueUrl: world.resources.queues.events.url,
      MessageBody: JSON.stringify(toWatch('late')),
      MessageAttributes: { 'deferred-choice.first-sent-at': { DataType: 'String', StringValue: inTime } },
    }),
  );
  await world.pass(MINUTE);

  expect(await entryOf(world, FLOW, 'late')).toMatchObject({ verdict: 'expired', reason: 'overtaken' });
  expect((await world.read(FLOW)).outcome).toBe('timeout');
});

test.each([
  ['deadline', { timeout: '10 minutes' }, {}],
  ['skip-timer', undefined, { verdict: 'lost' }],
])('a slow %s request from round 1 gets 409, and leaves round 2 alone', async (action, body, answer) => {
  const world = await startWatch({ repeat: true });
  const goOn = await stall(world, () => world.post(FLOW, action, body));
  await finishRound(world);
  const { deadline } = await world.read(FLOW);

  expect(await goOn()).toMatchObject({ status: 409, body: answer });

  await world.pass(HOUR);
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting', deadline });
});

test('a slow cancel from round 1 ends the flow, though a deploy has dropped repeat', async () => {
  const world = await startWatch({ repeat: true });
  await world.send(FLOW, 'alert');
  await world.deploy(watchWith());
  await world.pass(SECOND);
  const goOn = await stall(world, () => world.post(FLOW, 'cancel'));
  await world.pass(WORK_TIME);
  expect(await world.read(FLOW)).toMatchObject({ round: 2, status: 'waiting' });

  expect(await goOn()).toMatchObject({ status: 200, body: { verdict: 'won' } });

  expect(await world.read(FLOW)).toMatchObject({ status: 'completed', outcome: 'cancelled' });
});

test('a slow move of the deadline cannot reopen a round that has told a sender that it is late', async () => {
  const world = await startWatch();
  const { deadline } = await world.read(FLOW);
  await world.pass(8 * HOUR - SECOND);
  const goOn = await stall(world, () => world.post(FLOW, 'deadline', { timeout: '1 day' }));
  await world.pass(2 * SECOND);
  const late = await world.send(FLOW, 'alert');

  expect((await goOn()).status).toBe(409);

  expect(late.body).toMatchObject({ verdict: 'expired', winner: null });
  await world.pass(MINUTE);
  expect(await world.read(FLOW)).toMatchObject({ outcome: 'timeout', deadline });
});
