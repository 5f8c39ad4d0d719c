import { connect, defineChoice, implement } from 'deferred-choice';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isId } from '../../lib/input/id.ts';
import { readSpelling, spellId } from '../../lib/input/id-spelling.ts';
import { DAY, TIMER_LAG } from '../support/world.ts';
import { startWorld } from './described-world.ts';

const invoice = defineChoice({
  name: 'invoice',
  channels: [{ name: 'pay', steps: ['note'], link: true }],
  timeout: { after: '1 day', steps: ['note'] },
});
const IDS = [
  'a+shop@example.com',
  'INV/2027/0042',
  'x/events/pay',
  '../x',
  'Zoë 東京 #1?a=%2F',
  '~~YSti',
  '<aws.scheduler.execution-id>',
  '😀'.repeat(200),
];

async function start() {
  const seen = [];
  const world = await startWorld(implement(invoice, { note: ({ id }) => void seen.push(id) }), {
    frozen: true,
  });
  return { world, seen, invoices: connect(invoice, { url: world.url, attempts: 1 }) };
}

test('an id of any text names its own flow in the client, links, lists, steps and timers', async () => {
  const { world, seen, invoices } = await start();
  for (const id of IDS) {
    const { links } = await invoices.start(id);
    expect((await (await fetch(links.pay, { method: 'POST', body: '{}' })).json()).verdict).toBe('won');
    await invoices.start(`${id.slice(0, 100)} unpaid`);
  }
  await world.idle();
  expect(world.aws.schedules().filter((schedule) => JSON.stringify(schedule).includes('<aws.'))).toEqual([]);
  await world.pass(DAY + TIMER_LAG);

  const all = IDS.flatMap((id) => [id, `${id.slice(0, 100)} unpaid`]).sort();
  expect(seen.sort()).toEqual(all);
  expect((await invoices.list({ status: 'completed' })).items.map(({ id }) => id).sort()).toEqual(all);
});

test('an event id of any text is kept as it is, and repeats', async () => {
  const { invoices } = await start();
  await invoices.start('i-1');
  for (const eventId of [...IDS, ' "quoted" ']) {
    expect(await invoices.send('i-1', 'pay', {}, { eventId })).toMatchObject({ eventId, duplicate: false });
    expect(await invoices.send('i-1', 'pay', {}, { eventId })).toMatchObject({ eventId, duplicate: true });
  }
});

test('a base64 Idempotency-Key and a percent-encoded id are taken as they come', async () => {
  const { world, invoices } = await start();
  await world.start('invoice/a%2Bshop%40example.com');
  expect((await world.send('invoice/a+shop@example.com', 'pay', {}, 'q+7/Zg==')).body.eventId).toBe(
    'q+7/Zg==',
  );
  expect((await invoices.get('a+shop@example.com')).winner.eventId).toBe('q+7/Zg==');
});

test('a percent-encoded slash is refused with the spelling that works', async () => {
  const { world } = await start();
  const { status, body } = await world.start('invoice/INV%2F1');
  const [spelling] = body.detail.match(/~~[\w-]+/);
  expect(status).toBe(400);
  expect((await world.start(`invoice/${spelling}`)).body.id).toBe('INV/1');
});

test('every id has one spelling, which is safe in a path and reads back', () => {
  const ids = fc
    .oneof(
      fc.string({ unit: 'binary' }),
      fc.string().map((text) => `~~${text}`),
    )
    .filter(isId);
  fc.assert(
    fc.property(ids, (id) => {
      expect(spellId(id)).toMatch(/^[\w.:@=~-]+$/);
      expect(readSpelling(spellId(id))).toBe(id);
    }),
    { seed: 12, numRuns: 500 },
  );
});

test.each(['~~by0x', '~~YSti=', '~~', '~~_w', '~~Lg'])(
  '%s is no exact spelling, so it stands for itself',
  (text) => {
    expect(readSpelling(text)).toBe(text);
  },
);
