import { defineChoice, FinalError, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { consoleHandler } from '../../lib/console/index.ts';
import { ANN, askApprovers, BOB } from '../email/choices.ts';
import { repairOf } from '../support/repair.ts';
import { DAY, startWorld } from '../support/world.ts';

async function withBounces(options = {}) {
  const asked = await askApprovers(options);
  const { kit, expenses, mailTo } = asked;
  await expenses.start('e-2', { input: { approvers: ['cy@example.com'], employee: ANN } });
  await kit.settle();
  for (const address of [ANN, BOB]) await kit.bounce(mailTo(address)[0]);
  const found = async (filter = {}) =>
    (await expenses.list({ hookFailed: true, ...filter })).items.map(({ id }) => id);
  return { ...asked, found };
}

test('a flow is found and marked for as long as any of its hooks stands failed', async () => {
  const { kit, expenses, mailTo, found } = await withBounces();
  expect(await found()).toEqual(['e-1']);
  expect(await found({ hookFailed: false })).toEqual(['e-2']);
  expect(await found({ order: 'deadline', waitingFor: BOB })).toEqual(['e-1']);
  expect(await found({ status: 'completed' })).toEqual([]);
  expect((await expenses.list()).items.map(({ hookFailed }) => hookFailed)).toEqual([undefined, true]);

  await expenses.retry('e-1');
  await kit.settle();
  expect(await found()).toEqual([]);

  await kit.bounce(mailTo(BOB)[1]);
  await expenses.skipTimer('e-1');
  await kit.settle();
  expect(await found({ status: 'completed' })).toEqual(['e-1']);
  await expect(found({ hookFailed: 'yes' })).rejects.toMatchObject({ status: 400, field: 'hookFailed' });
});

test('a failed hook outlasts the retention while its flow waits', async () => {
  const { kit, expenses, found } = await withBounces({ retention: '1 day' });
  await expenses.setDeadline('e-1', { timeout: '60 days' });
  await kit.advance('30 days');

  expect(await found()).toEqual(['e-1']);
  expect((await expenses.get('e-1')).hooks.filter(({ status }) => status === 'failed')).toHaveLength(2);
});

test('a late bounce does not lengthen the retention of a completed flow', async () => {
  const { kit, expenses, mailTo } = await askApprovers({ retention: '2 days' });
  await expenses.skipTimer('e-1');
  await kit.advance('1 day');
  await kit.bounce(mailTo(BOB)[0]);
  await kit.bounce(kit.emails.at(-1));
  expect(await expenses.get('e-1')).toMatchObject({
    hookFailed: true,
    steps: [{ error: expect.any(String) }],
  });

  await kit.advance('25 hours');
  expect(await expenses.get('e-1')).toBeUndefined();
});

test('a repair clears the mark once retention has removed a failed onMissed', async () => {
  const poll = defineChoice({
    name: 'poll',
    channels: [{ name: 'vote', steps: [] }],
    timeout: { after: '1 year', steps: [] },
    repeat: true,
    onMissed: 'note',
  });
  const note = () => Promise.reject(new FinalError('No.'));
  const world = await startWorld(implement(poll, { note }), { retention: '1 day' });
  await world.enqueue({ choice: 'poll', id: 'p', channel: 'vote', eventId: 'early' });
  await world.pass(DAY);
  await world.start('poll/p');
  await world.pass(22 * DAY);
  expect((await world.read('poll/p')).hookFailed).toBe(true);

  await repairOf(world);
  expect((await world.read('poll/p')).hookFailed).toBeUndefined();
});

test("the console's list has the filter, and marks the row", async () => {
  const { kit } = await withBounces();
  const handler = consoleHandler({ url: kit.url });
  const page = async (query) => (await handler(new Request(`${kit.url}/console/expense${query}`))).text();

  const all = await page('');
  expect(all).toContain('href="/console/expense?hookFailed=true"');
  expect(all.match(/>hook failed</g)).toHaveLength(1);
  expect([...(await page('?hookFailed=true')).matchAll(/<tr data-key="(.*?)"/g)].map(([, id]) => id)).toEqual(
    ['e-1'],
  );
});
