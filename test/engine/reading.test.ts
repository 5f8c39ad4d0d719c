import { FinalError } from 'deferred-choice';
import { expect, test } from 'vitest';
import { inject, isAction } from '../support/faults.ts';
import { SECOND } from '../support/world.ts';
import { groupsOf, message, numbered, startOffers } from './offers.ts';

/** A read that has looked at the flow twice, so it is known to be waiting. */
async function waitingRead(world, wait) {
  const reads = inject(world, isAction('GetItem'), (proceed) => proceed());
  const answer = world.request('GET', `/flows/offer/o-1?wait=${wait}`);
  await expect.poll(() => reads.hits).toBeGreaterThan(1);
  return { answer, reads };
}

test.each([
  ['accept', 'completed'],
  ['reject', 'failed'],
])('a read that waits sees %s through to %s', async (channel, status) => {
  const world = await startOffers({
    steps: { closeRejectedOffer: () => Promise.reject(new FinalError('No')) },
  });
  await world.start('offer/o-1');
  const { answer } = await waitingRead(world, 20);

  await world.send('offer/o-1', channel);

  expect((await answer).body.status).toBe(status);
});

test.each([
  [3, 3],
  [600, 25],
])('a read with wait=%i gives the waiting flow after %i s', async (wait, seconds) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  const { answer, reads } = await waitingRead(world, wait);

  world.clock.advance(seconds * SECOND - 1);
  const readsSoFar = reads.hits;
  await expect.poll(() => reads.hits).toBeGreaterThan(readsSoFar + 1);
  world.clock.advance(1);

  expect(await answer).toMatchObject({ status: 200, body: { status: 'waiting' } });
});

test.each(['', '?wait=0'])('a read with the query "%s" looks once, and gives no links', async (query) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  const reads = inject(world, isAction('GetItem'), (proceed) => proceed());

  const { status, body } = await world.request('GET', `/flows/offer/o-1${query}`);

  expect([status, reads.hits, body.links]).toEqual([200, 1, undefined]);
});

test.each([0, 5, 6, 99, 100, 105])(
  'history pages hold the winner once, after the %i events before it',
  async (count) => {
    const world = await startOffers();
    const ids = numbered('e', 1105).slice(1000);
    const [before, after] = [ids.slice(0, count), ids.slice(count)];
    const enqueueAll = async (eventIds) => {
      for (const group of groupsOf(10, eventIds)) {
        await world.enqueue(...group.map((eventId) => message('o-1', 'reject', { eventId })));
        world.clock.advance(1);
      }
    };
    await world.start('offer/o-1');
    world.mappings.events.pause();
    await enqueueAll(before);
    await world.send('offer/o-1', 'accept', {}, 'winner');
    await enqueueAll(after);
    world.mappings.events.resume();
    await world.idle();

    const oldestFirst = [...before, 'winner', ...after];
    for (const [query, expected] of [
      ['', oldestFirst],
      ['order=newest', oldestFirst.toReversed()],
    ]) {
      const path = `/flows/offer/o-1/history?${query}`;
      const first = (await world.request('GET', path)).body;
      const second = (await world.request('GET', `${path}&cursor=${first.cursor}`)).body;

      expect([...first.items, ...second.items].map(({ eventId }) => eventId)).toEqual(expected);
      expect(second.cursor).toBeUndefined();
    }
  },
);

test('an unknown order of the history is refused', async () => {
  const world = await startOffers();
  await world.start('offer/o-1');

  expect(await world.request('GET', '/flows/offer/o-1/history?order=desc')).toMatchObject({
    status: 400,
    body: { field: 'order', detail: 'The order must be one of: oldest, newest.' },
  });
});
