import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { startWorld } from '../support/world.ts';

const quote = defineChoice({
  name: 'quote',
  channels: [{ name: 'accept', payload: z.object({ budget: z.number().optional() }), steps: [], link: true }],
  timeout: { after: '1 day', steps: [] },
});
const start = () => startWorld(implement(quote, {}));

test("an unknown field's name is on the dead letter, and not in the log", async () => {
  const world = await start();

  await world.enqueue({ choice: 'quote', id: 'q-1', channel: 'accept', 'someone@example.com': 1 });
  await world.idle();

  expect(world.logs('dead-letter')).toMatchObject([{ reason: expect.stringContaining('Unknown field') }]);
  expect(JSON.stringify(world.lines)).not.toContain('someone');
  expect(JSON.stringify(world.deadLetters())).toContain('Unknown field \\"someone@example.com');
});

test.each([
  ['~~SU5WLzE=', 'Write "INV/1" as ~~SU5WLzE.'],
  ['~~b3JkZXItNw', 'Write "order-7" as order-7.'],
  ['~~_w', 'write it as ~~fn5fdw.'],
])('a start of %s is refused with the right spelling', async (id, advice) => {
  const world = await start();

  expect(await world.start(`quote/${id}`)).toMatchObject({
    status: 400,
    body: { field: 'id', detail: expect.stringContaining(advice) },
  });
  expect((await world.request('GET', `/flows/quote/${id}`)).status).toBe(404);
});

test("a link refuses a field in its query, and lets a tracker's parameter be", async () => {
  const world = await start();
  const link = new URL((await world.start('quote/q-1')).body.links.accept).pathname;

  for (const headers of [{}, { 'content-type': 'application/x-www-form-urlencoded' }])
    expect(await world.request('POST', `${link}?budget=70`, undefined, headers)).toMatchObject({
      status: 400,
      body: { field: 'budget' },
    });
  expect((await world.request('POST', `${link}?utm_source=mail`)).body.verdict).toBe('won');
});
