import { expect, test } from 'vitest';
import offerSteps from '../../examples/offer/steps.ts';
import { inject, isWinningWrite, queued, refuse } from '../support/faults.ts';
import { HOUR, MINUTE, startWorld } from '../support/world.ts';

async function failing() {
  const world = await startWorld(offerSteps, { frozen: true });
  await world.start('offer/o-1');
  const outage = inject(world, isWinningWrite, refuse);
  const sentAtMs = world.clock.nowMs();
  const [{ MessageId }] = (await world.enqueue({ choice: 'offer', id: 'o-1', channel: 'accept' })).Successful;
  return { world, outage, first: { messageId: MessageId, sentAtMs } };
}

test('an event that fails is on the retry queue a minute later, and wins under its first id and time', async () => {
  const { world, outage, first } = await failing();
  await world.pass(MINUTE);

  expect([queued(world, 'events'), queued(world, 'retries')]).toMatchObject([[], [first]]);

  outage.end();
  await world.pass(3 * MINUTE);

  expect(await world.history('offer/o-1')).toMatchObject([
    { verdict: 'won', eventId: first.messageId, receivedAt: new Date(first.sentAtMs).toISOString() },
  ]);
  expect(queued(world, 'retries')).toEqual([]);
});

test('one that keeps failing is a dead letter after ten receives in all', async () => {
  const { world, first } = await failing();
  await world.pass(HOUR);

  expect(world.deadLetters()).toMatchObject([{ ...first, receiveCount: 10 }]);
});
