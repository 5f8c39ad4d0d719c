import { expect, test } from 'vitest';
import { queued, sendTo } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { DAY, MINUTE, SECOND, TIMER_LAG } from '../support/world.ts';
import { message, startOffers, verdictsIn } from './offers.ts';

async function offerAt(msFromDeadline, options?) {
  const world = await startOffers(options);
  await world.start('offer/o-1');
  await world.pass(3 * DAY - 5 * SECOND);
  world.mappings.timers.pause();
  await world.pass(5 * SECOND + msFromDeadline);
  return world;
}

test('an accept is expired while the step of the timeout still runs', async () => {
  const step = gate();
  const world = await offerAt(0, { steps: { expireOffer: () => step.opened } });
  world.mappings.timers.resume();
  world.clock.advance(TIMER_LAG);
  await expect.poll(() => world.stepsRun('o-1')).toEqual(['expireOffer']);

  const answer = await world.send('offer/o-1', 'accept');
  step.open();
  await world.idle();

  expect(answer).toMatchObject({
    status: 409,
    body: { verdict: 'expired', winner: 'timeout', status: 'running' },
  });
  expect(world.stepsRun('o-1')).toEqual(['expireOffer']);
  expect(world.lines.filter(({ level }) => level === 'WARN')).toMatchObject([
    { event: 'rejected', id: 'o-1', round: 1, channel: 'accept', verdict: 'expired' },
  ]);
});

test('a timer that comes twice after an accept in the last second does nothing', async () => {
  const world = await offerAt(-SECOND);
  const [timer] = queued(world, 'timers');

  const answer = await world.send('offer/o-1', 'accept');
  await world.pass(SECOND + TIMER_LAG);
  await sendTo(world, 'timers', timer.body);
  expect(queued(world, 'timers')).toHaveLength(2);
  world.mappings.timers.resume();
  await world.idle();

  expect(answer.body.verdict).toBe('won');
  expect(await world.read('offer/o-1')).toMatchObject({ outcome: 'accepted' });
  expect(world.stepsRun('o-1')).toEqual(['fulfillOffer']);
  expect([...queued(world, 'timers'), ...world.deadLetters()]).toEqual([]);
});

test('an accept one second late is expired at once and decides nothing, though the timer is 59 seconds late', async () => {
  const world = await offerAt(SECOND);

  const answer = await world.send('offer/o-1', 'accept');
  await world.pass(58 * SECOND);
  expect(await world.read('offer/o-1')).toMatchObject({ status: 'waiting', closing: true, winner: null });
  world.mappings.timers.resume();
  await world.idle();

  expect(answer).toMatchObject({ status: 409, body: { verdict: 'expired', reason: 'late', winner: null } });
  expect(await world.read('offer/o-1')).toMatchObject({ outcome: 'expired', winner: { eventId: null } });
  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['timeout won', 'accept expired']);
  expect(world.logs('rejected')).toMatchObject([{ verdict: 'expired' }]);
  expect(world.logs('completed')).toMatchObject([{ outcome: 'expired' }]);
  expect(world.stepsRun('o-1')).toEqual(['expireOffer']);
});

test.each([
  ['events/accept', -1, 'won'],
  ['events/accept', 0, 'expired'],
  ['cancel', -1, 'won'],
  ['cancel', 0, 'expired'],
])('%s at %i ms from the deadline is %s', async (action, msFromDeadline, verdict) => {
  const world = await offerAt(msFromDeadline);

  expect((await world.post('offer/o-1', action)).body.verdict).toBe(verdict);
});

test('in one batch, a timely reject beats a late accept', async () => {
  const world = await offerAt(-SECOND);
  world.mappings.events.pause();
  await world.enqueue(message('o-1', 'reject'));
  await world.pass(2 * SECOND);
  await world.enqueue(message('o-1', 'accept'));

  world.mappings.events.resume();
  await world.idle();

  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['reject won', 'accept lost']);
  expect(world.stepsRun('o-1')).toEqual(['closeRejectedOffer']);
});

test.each([
  ['within the grace wins', MINUTE, ['accept won'], 'fulfillOffer', []],
  ['after the grace is overtaken', 16 * MINUTE, ['accept expired', 'timeout won'], 'expireOffer', [1, 1]],
])('a timely event that is handled %s', async (_, stalledMs, verdicts, step, faults) => {
  const world = await offerAt(-SECOND);
  world.mappings.events.pause();
  await world.enqueue(message('o-1', 'accept'));
  world.mappings.timers.resume();
  await world.pass(stalledMs);

  world.mappings.events.resume();
  await world.idle();

  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(verdicts);
  expect(world.stepsRun('o-1')).toEqual([step]);
  expect(world.metric('Faults')).toEqual(faults);
});
