import { expect, test } from 'vitest';
import { inject, queued, refuse } from '../support/faults.ts';
import { HOUR, MINUTE } from '../support/world.ts';
import { message, numbered, startOffers, verdictsIn } from './offers.ts';

test.each([
  ['accept', 'reject'],
  ['reject', 'accept'],
])('%s then %s in one batch selects the accept, and keeps the reject', async (...channels) => {
  const world = await startOffers();
  await world.start('offer/o-1');

  await world.enqueue(...channels.map((channel) => message('o-1', channel, { payload: { note: channel } })));
  await world.idle();

  expect(await world.history('offer/o-1')).toMatchObject([
    { channel: 'accept', verdict: 'won', payload: { note: 'accept' } },
    { channel: 'reject', verdict: 'lost', payload: { note: 'reject' }, winner: 'accept' },
  ]);
  expect(world.stepsRun('o-1')).toEqual(['fulfillOffer']);
});

test('7 good messages, 2 repeats and 1 malformed, delivered twice, run one branch a flow', async () => {
  const world = await startOffers();
  const ids = numbered('o', 7);
  await Promise.all(ids.map((id) => world.start(`offer/${id}`)));
  const good = ids.map((id) => message(id, 'accept', { eventId: `for-${id}` }));

  for (const _delivery of [1, 2]) {
    await world.enqueue(...good, good[0], good[3], '{"choice":');
    await world.idle();
  }

  expect(ids.map(world.stepsRun)).toEqual(Array(7).fill(['fulfillOffer']));
  expect(world.logs('rejected')).toEqual([]);
  expect(world.deadLetters().map(({ body }) => body)).toEqual(['{"choice":', '{"choice":']);
  expect(queued(world, 'events')).toEqual([]);
});

test("a flow's later messages fail with a failed one, and other flows' do not", async () => {
  const world = await startOffers();
  await Promise.all([world.start('offer/o-1'), world.start('offer/o-2')]);
  inject(world, ({ input }) => input.ExpressionAttributeValues?.[':winner']?.S.includes('"yes"'), refuse, 1);

  await world.enqueue(
    message('o-1', 'reject', { eventId: 'no' }),
    message('o-2', 'reject'),
    message('o-1', 'accept', { eventId: 'yes' }),
  );
  await world.idle();

  expect(queued(world, 'events').map(({ body }) => JSON.parse(body).eventId)).toEqual(['no', 'yes']);
  expect((await world.read('offer/o-1')).status).toBe('waiting');
  expect((await world.read('offer/o-2')).outcome).toBe('rejected');

  await world.pass(5 * MINUTE);
  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['accept won', 'reject lost']);
  expect(world.deadLetters()).toEqual([]);
});

test.each([
  ['an unknown choice', { ...message('o-1', 'accept'), choice: 'ofer' }, /no choice "ofer"/],
  ['an unknown channel', message('o-1', 'acept'), /no channel "acept"/],
  ['the channel cancel', message('o-1', 'cancel'), /no channel "cancel"/],
  ['the channel timeout', message('o-1', 'timeout'), /no channel "timeout"/],
  ['an unknown field', message('o-1', 'accept', { paylod: {} }), /^Unknown field\. The fields are/],
  ['a bad id', message('..', 'accept'), /The id must be/],
  ['a refused payload', message('o-1', 'accept', { payload: { note: 7 } }), /schema refuses/],
  ['300 KB', message('o-1', 'accept', { payload: { note: 'x'.repeat(300_000) } }), /too large/],
])('a message with %s is dead-lettered alone, with its reason', async (_what, bad, reason) => {
  const world = await startOffers();
  await world.start('offer/o-1');

  await world.enqueue(bad, message('o-1', 'reject'));
  await world.idle();

  expect(world.deadLetters().map(({ body }) => JSON.parse(body))).toEqual([bad]);
  expect(world.logs('dead-letter')).toMatchObject([{ reason: expect.stringMatching(reason) }]);
  expect(world.stepsRun('o-1')).toEqual(['closeRejectedOffer']);
});

test('a message for a flow that has not started is kept, and never decides it', async () => {
  const world = await startOffers();
  const early = message('o-1', 'accept', { eventId: 'early' });
  await world.enqueue(early);
  await world.idle();

  await world.start('offer/o-1');
  await world.enqueue(early);
  const overHttp = await world.send('offer/o-1', 'accept', {}, 'early');
  await world.pass(HOUR);

  expect(overHttp).toMatchObject({ status: 404, body: { verdict: 'unmatched', duplicate: true } });
  expect(verdictsIn(await world.history('offer/o-1'))).toEqual(['accept unmatched']);
  expect(world.metric('RejectedEvents')).toEqual([1]);
  expect((await world.send('offer/o-1', 'reject')).body.verdict).toBe('won');
});
