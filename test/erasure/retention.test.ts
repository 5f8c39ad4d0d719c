import { FinalError } from 'deferred-choice';
import { expect, test } from 'vitest';
import { storedItems } from '../aws/table.ts';
import { startOffers } from '../engine/offers.ts';
import { inject, refuse, sendTo } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { DAY, HOUR, MINUTE } from '../support/world.ts';
import { FLOW, PRIVATE, startCases } from './cases.ts';

const retention = '1 day';
const note = (eventId) => ({ choice: 'case', id: 'c-1', channel: 'note', eventId });

test.each([31 * HOUR, 20 * DAY])(
  'a delivery that comes again %d ms later to a flow that still repeats is a duplicate',
  async (laterMs) => {
    const world = await startCases({ retention });
    await world.open();
    await world.tell('note', 'once');
    await world.pass(laterMs);

    expect((await world.tell('note', 'once')).body).toMatchObject({
      verdict: 'won',
      round: 1,
      duplicate: true,
    });
    expect((await world.read(FLOW)).round).toBe(2);
  },
);

test('an event that came before the start is still known to the open flow', async () => {
  const world = await startCases({ retention });
  await world.enqueue(note('early'));
  await world.pass(HOUR);
  await world.open();
  await world.pass(2 * DAY);

  await world.enqueue(note('early'));
  await world.idle();

  expect(await world.read(FLOW)).toMatchObject({ round: 1, status: 'waiting' });
});

test.each(['are swept', 'still stand'])(
  'an id that is started again never meets the old items, which %s',
  async (items) => {
    const world = await startCases({ retention });
    const { recipients } = await world.live();
    const click = ({ links }) =>
      fetch(links.agree, { method: 'POST', headers: { accept: 'application/json' }, body: '{}' });
    await world.post(FLOW, 'rearm', {}, 'again');
    await world.post(FLOW, 'skip-timer');
    await world.idle();
    if (items === 'still stand') world.mappings.steps.pause();
    await world.pass(DAY + MINUTE);
    expect((await world.keys()).length > 0).toBe(items === 'still stand');

    const { status, body } = await world.open();

    expect(status).toBe(201);
    expect(await world.history(FLOW)).toEqual([]);
    expect((await click(recipients[0])).status).toBe(404);
    await world.post(FLOW, 'deadline', { timeout: '1 day' });
    expect((await world.read(FLOW)).actions).toHaveLength(1);
    expect((await world.tell('note', 'late')).body).toMatchObject({ verdict: 'won', duplicate: false });
    world.mappings.steps.resume();
    await world.idle();
    expect((await world.history(FLOW)).map(({ eventId }) => eventId)).toEqual(['late']);
    expect((await world.tell('note', 'late')).body).toMatchObject({ verdict: 'won', duplicate: true });
    expect(await (await click(body.recipients[0])).json()).toMatchObject({
      verdict: 'lost',
      duplicate: false,
    });
  },
);

test('a hook whose message outlived its flow does not run for the next flow of that id', async () => {
  const world = await startCases({ retention });
  world.mappings.steps.pause();
  await world.open();
  await world.end();
  await world.pass(DAY + MINUTE);
  await world.open();

  world.mappings.steps.resume();
  await world.idle();

  expect(world.ran.toSorted()).toEqual(['announce', 'ask', 'ask']);
});

test.each([2 * DAY, 30 * DAY])(
  'a repair after a wait of %d ms runs no finished hook again',
  async (waitMs) => {
    const world = await startCases({ retention });
    await world.open();
    await world.send(FLOW, 'agree?by=nobody');
    await world.pass(waitMs);
    const ran = ['announce', 'ask', 'ask', 'missed', 'remind'];
    expect(world.ran.toSorted()).toEqual(ran);

    await world.repair();

    expect(world.ran.toSorted()).toEqual(ran);
    expect((await world.read(FLOW)).hooks?.filter(({ status }) => status !== 'completed') ?? []).toEqual([]);
  },
);

test('a flow takes all that stands beside it when its retention is over, but never a child', async () => {
  const world = await startCases({ retention });
  await world.open();
  const grandchild = await world.refer();
  await world.end();

  await world.pass(DAY + MINUTE);

  expect((await world.keys()).filter((key) => !key.startsWith('#'))).toEqual([`${grandchild} flow`]);
  expect((await world.tell('pass', undefined, grandchild)).body.verdict).toBe('won');
});

test('onMissed still runs for an event that came just before its flow was removed', async () => {
  const world = await startCases({ retention });
  await world.open();
  await world.end();
  await world.pass(DAY - MINUTE);
  world.mappings.steps.pause();
  await world.tell('note', 'last');
  await world.pass(2 * MINUTE);
  expect((await world.request('GET', `/flows/${FLOW}`)).status).toBe(404);

  world.mappings.steps.resume();
  await world.pass(22 * DAY);

  expect(world.ran.filter((step) => step === 'missed')).toHaveLength(1);
  expect(await world.keys()).toEqual([]);
});

test('a repair removes what a removal that never reached the relay has left', async () => {
  const world = await startCases({ retention });
  await world.live();
  world.mappings.relay.pause();
  await world.pass(DAY + MINUTE);
  expect(await world.keys()).not.toEqual([]);

  await world.repair();

  expect(await world.keys()).toEqual([]);
});

test('an offer that expired, got a late click and was removed can be won by its new link', async () => {
  const world = await startOffers({ retention });
  const accept = async ({ body }) =>
    (await fetch(body.links.accept, { method: 'POST', headers: { accept: 'application/json' } })).json();
  const first = await world.start('offer/o-1');
  await world.pass(3 * DAY + 23 * HOUR);
  expect((await accept(first)).verdict).toBe('expired');
  world.mappings.steps.pause();
  await world.pass(2 * HOUR);

  expect(await accept(await world.start('offer/o-1'))).toMatchObject({ verdict: 'won', duplicate: false });
});

test('an erasure finds a descendant although retention has taken the child and the round that named it', async () => {
  const world = await startCases({ retention });
  await world.open();
  const grandchild = await world.refer();
  await world.pass(22 * DAY);
  await world.end();
  expect((await world.erase()).body.detail).toContain(`its descendant ${grandchild}`);

  await world.tell('pass', undefined, grandchild);
  await world.erase();
  await world.idle();

  expect((await world.keys()).toSorted()).toEqual([`${grandchild} flow`, `${FLOW} flow`]);
  expect(JSON.stringify(await storedItems(world))).not.toContain(PRIVATE);
});

test('the latest event for an id that has not started is known for as long as the first was', async () => {
  const world = await startCases({ retention });
  for (const eventId of ['first', 'second']) {
    await world.enqueue(note(eventId));
    await world.pass(20 * DAY);
  }
  await world.open();

  await world.enqueue(note('second'));
  await world.idle();

  expect(await world.read(FLOW)).toMatchObject({ round: 1, status: 'waiting' });
});

test('an event that retention spared for its failed onMissed can be erased', async () => {
  const onStep = (step) => step === 'missed' && Promise.reject(new FinalError(PRIVATE));
  const world = await startCases({ retention, onStep });
  await world.open();
  await world.end();
  await world.tell('note');
  await world.pass(2 * DAY);
  expect(await world.keys()).toHaveLength(2);

  expect((await world.erase()).status).toBe(202);
  await world.idle();

  expect(await world.keys()).toEqual([`${FLOW} flow`]);
});

test('a sweep that fails on an event leaves its hook, and so takes both the next time', async () => {
  const world = await startCases({ retention });
  await world.open();
  await world.end();
  await world.tell('note', 'late');
  inject(world, ({ action, input }) => action === 'DeleteItem' && input.Key.sk.S === 'entry/late', refuse, 1);

  await world.pass(DAY + HOUR);

  expect(await world.keys()).toEqual([]);
});

test("a slow sweep does not take the next flow's item of the same key", async () => {
  const world = await startCases({ retention });
  await world.open();
  await world.tell('note');
  await world.end();
  world.mappings.steps.pause();
  await world.pass(DAY + MINUTE);
  const [reached, restarted] = [gate(), gate()];
  const stall = (proceed) => {
    reached.open();
    return restarted.opened.then(proceed);
  };
  inject(world, ({ action, input }) => action === 'DeleteItem' && input.Key.sk.S === 'round/1', stall, 1);
  world.mappings.steps.resume();
  await reached.opened;
  await sendTo(world, 'steps', JSON.stringify({ kind: 'sweep', choice: 'case', id: 'c-1' }));
  await expect.poll(() => world.keys(), { timeout: 20_000 }).toEqual([]);
  await world.start(FLOW, { input: { to: ['a', 'b'] } });
  await world.send(FLOW, 'note');
  await expect.poll(() => world.read(FLOW), { timeout: 20_000 }).toMatchObject({ round: 2 });

  restarted.open();
  await world.idle();

  expect(await world.keys()).toContain(`${FLOW} round/1`);
});

test('a pointer that outlived its flow does not list the next flow of that id twice', async () => {
  const world = await startCases({ retention });
  await world.open();
  await world.end();
  inject(
    world,
    ({ input }) => JSON.stringify(input).includes('DeleteRequest'),
    () => ({}),
  );
  await world.pass(DAY + MINUTE);
  await world.open();

  const { body } = await world.request('GET', `/flows/case?tag=customer:${PRIVATE} customer`);

  expect(body.items).toHaveLength(1);
});
