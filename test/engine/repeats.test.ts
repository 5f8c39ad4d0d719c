import { expect, test } from 'vitest';
import { inject, isAction, isWinningWrite, loseReply } from '../support/faults.ts';
import { DAY, HOUR } from '../support/world.ts';
import { message, startOffers, verdictsIn } from './offers.ts';

test.each([
  ['events/accept', ['fulfillOffer']],
  ['skip-timer', ['expireOffer']],
  ['cancel', []],
])('%s is told that it won when the reply to its write is lost', async (action, steps) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  const fault = inject(world, isWinningWrite, loseReply, 1);

  const answer = await world.post('offer/o-1', action);
  await world.idle();

  expect(fault.hits).toBe(1);
  expect(answer).toMatchObject({ status: 200, body: { verdict: 'won', duplicate: false } });
  expect(world.stepsRun('o-1')).toEqual(steps);
  expect(world.metric('Activations')).toEqual([1]);
  expect(world.metric('RejectedEvents')).toEqual([]);
});

test('a start is told that it created the flow when the reply to its write is lost', async () => {
  const world = await startOffers();
  const fault = inject(world, isAction('PutItem'), loseReply, 1);

  const answer = await world.start('offer/o-1');
  await world.idle();

  expect(fault.hits).toBe(1);
  expect(answer.status).toBe(201);
  expect(world.aws.schedules()).toHaveLength(1);
});

test.each([
  ['a timeout', (world) => world.pass(3 * DAY + HOUR), 'expireOffer'],
  ['a queued accept', (world) => world.enqueue(message('o-1', 'accept')), 'fulfillOffer'],
])('%s runs one branch when the reply to each of its writes is lost', async (_what, decide, step) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  // A retry fails its condition, so its reply gets through.
  const fault = inject(world, ({ action }) => ['PutItem', 'UpdateItem'].includes(action), loseReply);

  await decide(world);
  await world.idle();

  expect(fault.hits).toBeGreaterThanOrEqual(6);
  expect(await world.read('offer/o-1')).toMatchObject({ status: 'completed', steps: [{ attempts: 1 }] });
  expect(world.stepsRun('o-1')).toEqual([step]);
  expect(world.lines.filter(({ level }) => level).map(({ event }) => event)).toEqual([
    'decided',
    'completed',
  ]);
});

test('one id, started 20 times at once and again after its decision, is one flow', async () => {
  const world = await startOffers({ frozen: false });
  const start = () => world.start('offer/o-1', { input: { customer: 'customer-17' } });

  const answers = await Promise.all(Array.from({ length: 20 }, start));
  await world.idle();
  expect(answers.map(({ status }) => status).sort()).toEqual([...Array(19).fill(200), 201]);
  expect(answers.map(({ body }) => body)).toEqual(Array(20).fill(answers[0].body));
  expect(world.aws.schedules()).toHaveLength(1);

  await world.send('offer/o-1', 'accept');
  await world.idle();
  const { deadline, links } = answers[0].body;
  expect(Object.keys(links)).toEqual(['accept', 'reject']);
  expect(await start()).toMatchObject({
    status: 200,
    body: { round: 1, outcome: 'accepted', deadline, links },
  });
  expect((await world.start('offer/o-1', { input: { customer: 'customer-18' } })).status).toBe(409);
});

test('a start is answered again after the deadline that it named has passed', async () => {
  const world = await startOffers();
  const body = { deadline: new Date(world.clock.nowMs() + HOUR).toISOString() };
  await world.start('offer/o-1', body);
  await world.pass(DAY);

  expect(await world.start('offer/o-1', body)).toMatchObject({ status: 200, body: { outcome: 'expired' } });
});

test.each([
  ['events/accept', 'lost'],
  ['cancel', 'lost'],
  ['skip-timer', 'expired'],
])('%s under a used key gets its first verdict again', async (action, miss) => {
  const world = await startOffers();
  await world.start('offer/o-1');

  const answers = [];
  for (const key of ['a', 'a', 'b', 'b', 'a']) answers.push(await world.post('offer/o-1', action, {}, key));
  await world.idle();

  expect(answers.map(({ status, body }) => [status, body.verdict, body.duplicate])).toEqual([
    [200, 'won', false],
    [200, 'won', true],
    [409, miss, false],
    [409, miss, true],
    [200, 'won', true],
  ]);
  expect(await world.history('offer/o-1')).toHaveLength(2);
  expect(world.metric('RejectedEvents')).toEqual([1]);
});

test.each(['events/accept', 'cancel'])(
  '%s sent 10 times at once under one key is one event',
  async (action) => {
    const world = await startOffers();
    await world.start('offer/o-1');

    const answers = await Promise.all(
      Array.from({ length: 10 }, () => world.post('offer/o-1', action, {}, 'a')),
    );

    expect(answers.map(({ body }) => body.verdict)).toEqual(Array(10).fill('won'));
    expect(answers.filter(({ body }) => !body.duplicate)).toHaveLength(1);
    expect(await world.history('offer/o-1')).toHaveLength(1);
  },
);

test.each(['winner', 'loser'])("a %s's key is refused with another channel or payload", async (key) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  for (const each of ['winner', 'loser']) await world.send('offer/o-1', 'accept', { note: 'Yes' }, each);

  const answers = [
    await world.send('offer/o-1', 'accept', { note: 'No' }, key),
    await world.send('offer/o-1', 'reject', { note: 'Yes' }, key),
    await world.post('offer/o-1', 'cancel', {}, key),
  ];

  expect(answers).toMatchObject(Array(3).fill({ status: 422, body: { field: 'eventId' } }));
  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['accept won', 'accept lost']);
});

test('an event that won over HTTP is a repeat when it comes through the queue', async () => {
  const world = await startOffers();
  await world.start('offer/o-1');
  await world.send('offer/o-1', 'accept', {}, 'e-1');

  await world.enqueue(message('o-1', 'accept', { eventId: 'e-1' }));
  await world.idle();

  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['accept won']);
  expect([...world.logs('rejected'), ...world.deadLetters()]).toEqual([]);
});
