import { expect, onTestFinished, test, vi } from 'vitest';
import { AwsError } from '../../lib/local/aws/local-aws.ts';
import { inject, isAction, loseReply, queued, sendTo } from '../support/faults.ts';
import { DAY, HOUR, MINUTE, SECOND, TIMER_LAG } from '../support/world.ts';
import { groupsOf, numbered, startOffers } from './offers.ts';

const latenessMs = ({ winner, deadline }) => Date.parse(winner.decidedAt) - Date.parse(deadline);

test.each([
  ['1 s', 2, SECOND, 0],
  ['1500 ms', 2, 1500, 0],
  ['100 s', 5, 100 * SECOND, 0],
  ['15 minutes', 30, 15 * MINUTE, 0],
  ['901 s', 30, 901 * SECOND, 1],
  ['25 days', 30, 25 * DAY, 1],
  ['365 days', 30, 365 * DAY, 1],
])('a wait of %s ends %d s after its deadline', async (timeout, lateSeconds, waitMs, schedules) => {
  const world = await startOffers();
  await world.start('offer/o-1', { timeout });
  await world.idle();
  expect(world.aws.schedules()).toHaveLength(schedules);

  await world.pass(waitMs + lateSeconds * SECOND - 1);
  expect((await world.read('offer/o-1')).status).toBe('waiting');
  await world.pass(SECOND);

  const flow = await world.read('offer/o-1');
  expect(flow.outcome).toBe('expired');
  expect(latenessMs(flow)).toBeGreaterThanOrEqual(lateSeconds * SECOND);
  expect(latenessMs(flow)).toBeLessThan((lateSeconds + 1) * SECOND);
});

test('on a running clock, a short wait ends by itself and long ones go on', async () => {
  const world = await startOffers({ frozen: false });
  for (const days of [25, 30, 365]) await world.start(`offer/long-${days}`, { timeout: `${days} days` });
  await world.start('offer/short', { timeout: '1 s' });

  expect(latenessMs(await world.result('offer/short'))).toBeGreaterThanOrEqual(0);
  await world.idle();
  expect(world.logs('decided')).toMatchObject([{ id: 'short' }]);
  expect(world.aws.schedules()).toHaveLength(3);
});

test('a long wait is a schedule alone, until that hands it to the queue', async () => {
  const world = await startOffers();
  await world.start('offer/o-1');
  await world.idle();
  const calls = [];
  world.intercept((call, proceed) => calls.push(call) && proceed());

  await world.pass(3 * DAY - 15 * MINUTE);
  expect([...calls, ...queued(world, 'timers')]).toEqual([]);
  await world.pass(10 * MINUTE);

  expect(calls[0]).toMatchObject({ action: 'SendMessage', roleArn: expect.stringContaining('schedules') });
  expect(world.aws.schedules()).toEqual([]);
  expect(queued(world, 'timers')).toMatchObject([{ state: 'delayed' }]);
});

test('a short wait takes one timer message, which is delayed until its first look', async () => {
  const world = await startOffers();
  await world.start('offer/o-1', { timeout: '5 minutes' });
  await world.idle();

  expect(queued(world, 'timers')).toMatchObject([
    { dueAtMs: world.clock.nowMs() + 5 * MINUTE + 15 * SECOND },
  ]);
});

test('a timer message that comes early decides nothing', async () => {
  const world = await startOffers();
  await world.start('offer/o-1', { timeout: '1 minute' });
  await world.pass(MINUTE + 2 * SECOND - 1);

  await sendTo(world, 'timers', queued(world, 'timers')[0].body);
  await world.idle();
  expect((await world.read('offer/o-1')).status).toBe('waiting');

  await world.pass(2 * SECOND);
  expect(world.stepsRun('o-1')).toEqual(['expireOffer']);
});

test.each([
  ['America/New_York', '2031-03-08T12:00:00.000Z', '2031-03-11T12:00:00.000Z'],
  ['Europe/Berlin', '2031-10-25T12:00:00.000Z', '2031-10-28T12:00:00.000Z'],
  ['Australia/Lord_Howe', '2031-04-04T12:00:00.000Z', '2031-04-07T12:00:00.000Z'],
])('3 days across a clock change in %s are 72 hours', async (zone, startedAt, deadline) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(new Date(startedAt).getTimezoneOffset()).not.toBe(new Date(deadline).getTimezoneOffset());
  const world = await startOffers();
  vi.mocked(Date.now).mockReturnValue(Date.parse(startedAt));

  await world.start('offer/o-1');
  await world.pass(72 * HOUR + TIMER_LAG);

  expect(await world.read('offer/o-1')).toMatchObject({
    startedAt,
    deadline,
    winner: { decidedAt: deadline.replace(':00.000Z', ':30.000Z') },
  });
});

test('300 flows that are accepted, rejected or expired leave no schedule', async () => {
  const world = await startOffers();
  const flows = numbered('offer/o', 300);
  for (const group of groupsOf(20, flows)) await Promise.all(group.map((flow) => world.start(flow)));
  await world.idle();
  expect(world.aws.schedules()).toHaveLength(300);

  for (const group of groupsOf(10, flows.slice(100))) {
    await Promise.all(group.map((flow, index) => world.send(flow, index % 2 ? 'accept' : 'reject')));
    await world.idle();
  }
  expect(world.aws.schedules()).toHaveLength(100);
  await world.pass(3 * DAY + TIMER_LAG);

  const outcomes = world.logs('completed').map(({ outcome }) => outcome);
  expect(outcomes.sort()).toEqual(
    ['accepted', 'expired', 'rejected'].flatMap((each) => Array(100).fill(each)),
  );
  expect(world.aws.schedules()).toEqual([]);
});

test.each([
  ['a conflict', () => Promise.reject(new AwsError('ConflictException', 'In mid-change.', 409))],
  ['throttling', () => Promise.reject(new AwsError('ThrottlingException', 'Slow down.', 429))],
  ['lost replies', loseReply],
])('a flow times out although its schedule meets %s until the deadline', async (_trouble, cause) => {
  const world = await startOffers();
  const fault = inject(world, isAction('CreateSchedule'), cause);

  await world.start('offer/o-1', { timeout: '930 s' });
  await world.pass(930 * SECOND + TIMER_LAG);

  expect(fault.hits).toBeGreaterThan(1);
  expect(world.stepsRun('o-1')).toEqual(['expireOffer']);
  expect(world.deadLetters()).toEqual([]);
});

test('a flow times out when its deadline passes before its timer is set', async () => {
  const world = await startOffers();
  world.mappings.relay.pause();
  await world.start('offer/o-1', { timeout: '1 hour' });
  await world.pass(2 * HOUR);

  world.mappings.relay.resume();
  await world.idle();

  expect(world.stepsRun('o-1')).toEqual(['expireOffer']);
});

test('two long ids that differ only at the end have separate timers', async () => {
  const world = await startOffers();
  const [one, other] = ['a', 'b'].map((end) => 'x'.repeat(127) + end);
  await Promise.all([world.start(`offer/${one}`), world.start(`offer/${other}`)]);
  await world.idle();
  expect(world.aws.schedules()).toHaveLength(2);

  await world.send(`offer/${one}`, 'accept');
  await world.pass(3 * DAY + TIMER_LAG);

  expect([one, other].map(world.stepsRun)).toEqual([['fulfillOffer'], ['expireOffer']]);
});
