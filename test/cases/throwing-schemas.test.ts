import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { DAY, startWorld } from '../support/world.ts';
import { deliver, environment, webhook } from '../webhooks/own-url.ts';

const Site = z.object({ url: z.string().transform((url) => new URL(url).href) });
const BAD = { url: 'nope' };

async function startReview() {
  const review = defineChoice({
    name: 'review',
    input: Site.partial(),
    channels: [{ name: 'submit', payload: Site, steps: [], webhook }],
    timeout: { after: '3 days', steps: [] },
  });
  const world = await startWorld(implement(review, {}), { frozen: true, environment });
  await world.start('review/r-1');
  return world;
}

test('in a batch, only the message that a schema throws on is dead-lettered', async () => {
  const world = await startReview();
  const bad = { choice: 'review', id: 'r-1', channel: 'submit', payload: BAD };

  await world.enqueue(bad, { ...bad, payload: { url: 'https://example.com' } });
  await world.pass(DAY);

  expect(world.deadLetters().map(({ body }) => JSON.parse(body))).toEqual([bad]);
  expect((await world.read('review/r-1')).winner.payload).toEqual({ url: 'https://example.com/' });
});

test('a delivery that a schema throws on is refused, with an alarm', async () => {
  const world = await startReview();

  const answer = await deliver(world, 'review/r-1', 'submit', BAD, 'd-1');

  expect(answer).toMatchObject({ status: 200, body: { verdict: 'ignored' } });
  expect(world.metric('RefusedDeliveries')).toEqual([1]);
  expect(JSON.stringify(world.lines)).not.toContain(BAD.url);
});

test('a payload or an input that a schema throws on gets 422', async () => {
  const world = await startReview();

  expect((await world.send('review/r-1', 'submit', BAD)).status).toBe(422);
  expect((await world.start('review/r-2', { input: BAD })).status).toBe(422);
  expect((await world.read('review/r-1')).status).toBe('waiting');
});
