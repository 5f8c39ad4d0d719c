import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { startWorld } from '../support/world.ts';

const seats = defineChoice({
  name: 'seats',
  recipients: ['a', 'b', 'c', 'd', 'e', 'f'],
  channels: [
    { name: 'take', payload: z.any(), quorum: 3, steps: [] },
    { name: 'close', recipientsOnly: false, steps: [] },
  ],
  timeout: { after: '1 day', steps: [] },
  onCounted: 'confirm',
});

async function startSeats() {
  const confirmed = [];
  const confirm = ({ recipient, response }) => void confirmed.push({ recipient, ...response });
  const world = await startWorld(implement(seats, { confirm }), { frozen: true });
  await world.start('seats/s-1');
  const take = (by) => world.request('POST', `/flows/seats/s-1/events/take?by=${by}`, { diet: by });
  return { world, confirmed, take };
}

test('each seat is confirmed as it is taken, before the quorum is met', async () => {
  const { world, confirmed, take } = await startSeats();
  await take('a');
  await take('a');
  await world.send('seats/s-1', 'close');
  await world.idle();

  expect(confirmed).toMatchObject([
    { recipient: 'a', by: 'a', channel: 'take', payload: { diet: 'a' }, verdict: 'counted' },
  ]);
  expect((await world.request('GET', '/flows/seats/s-1?expand=hooks')).body.hooks).toMatchObject([
    { cause: 'counted', recipient: 'a', status: 'completed' },
  ]);
});

test('of six who answer at once, just the three who got a seat are confirmed, the deciding one too', async () => {
  const { world, confirmed, take } = await startSeats();
  const names = seats.definition.recipients;
  const answers = await Promise.all(names.map(take));
  await world.idle();

  const seated = names.filter((_, index) => answers[index].body.verdict !== 'lost');
  expect(seated).toHaveLength(3);
  expect(confirmed.filter(({ verdict }) => verdict === 'won')).toHaveLength(1);
  expect(confirmed.map(({ recipient }) => recipient).sort()).toEqual(seated);
});
