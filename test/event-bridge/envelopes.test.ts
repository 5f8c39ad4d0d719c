import { expect, test } from 'vitest';
import { message, startOffers } from '../engine/offers.ts';

const inSns = (inner) => ({
  Type: 'Notification',
  MessageId: 'sns-1',
  TopicArn: 'arn:aws:sns:us-east-1:123456789012:offers',
  Message: typeof inner === 'string' ? inner : JSON.stringify(inner),
  Timestamp: '2020-01-01T00:00:00.000Z',
  SignatureVersion: '1',
});
const onBus = (detail) => ({
  version: '0',
  id: 'bus-1',
  'detail-type': 'Answer',
  source: 'shop',
  time: '2020-01-01T00:00:00Z',
  resources: [],
  detail,
});
const accept = { choice: 'offer', id: 'o-1', channel: 'accept', payload: { note: 'Yes' } };

test.each([
  ["SNS's envelope", 'sns-1', inSns(accept)],
  ["EventBridge's envelope", 'bus-1', onBus(accept)],
  ['both envelopes', 'bus-1', inSns(onBus(accept))],
  ['an envelope, with an id of its own', '7', inSns({ ...accept, eventId: 7 })],
])('our message in %s, delivered twice, is one event under the id %s', async (_, eventId, body) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  const sentAtMs = world.clock.nowMs();

  await world.enqueue(body, body);
  await world.idle();

  const history = await world.history('offer/o-1');
  expect(history).toMatchObject([{ verdict: 'won', eventId, payload: { note: 'Yes' } }]);
  expect(Date.parse(history[0].receivedAt)).toBeGreaterThanOrEqual(sentAtMs);
  expect(world.deadLetters()).toEqual([]);
});

test('the id 4711 reaches the flow "4711"', async () => {
  const world = await startOffers();
  await world.start('offer/4711');

  await world.enqueue(message(4711, 'accept'));
  await world.idle();

  expect(await world.history('offer/4711')).toMatchObject([{ verdict: 'won' }]);
});

test.each([
  ['an id that JSON rounds', '{"choice":"offer","id":9007199254740993,"channel":"accept"}', /as a string/],
  ['a fraction as its id', JSON.stringify(message(47.11, 'accept')), /must be whole/],
  ['plain text from SNS', JSON.stringify(inSns('Hello')), /not valid JSON/],
  ['a misspelt field in an envelope', JSON.stringify(onBus({ ...accept, paylod: {} })), /Unknown field/],
  ["another system's event", JSON.stringify(onBus({ order: 1 })), /No deployed channel/],
])('a message with %s is dead-lettered whole, with its reason', async (_, body, reason) => {
  const world = await startOffers();

  await world.enqueue(body);
  await world.idle();

  expect(world.deadLetters()).toMatchObject([{ body }]);
  expect(world.logs('dead-letter')).toMatchObject([{ reason: expect.stringMatching(reason) }]);
});
