import { FinalError } from 'deferred-choice';
import { expect, test } from 'vitest';
import { VARIABLES } from '../../lib/aws/environment.ts';
import { storedItems } from '../aws/table.ts';
import { inject, isAction, loseReply, refuse } from '../support/faults.ts';
import { DAY, MINUTE } from '../support/world.ts';
import { ANN, BOB, CY, FLOW, startClaims } from './claims.ts';

const savesResult = ({ input }) => input.Item?.state.S.includes('"counted"');

test.each([{}, { repeat: true }])(
  'a counted response is kept until its steps are done: %j',
  async (options) => {
    let isDown = true;
    const world = await startClaims(options, {
      environment: { [VARIABLES.retentionSeconds]: '3600' },
      steps: { close: () => isDown && Promise.reject(new FinalError('Down')) },
    });
    const isKept = async () => (await storedItems(world)).some(({ sk }) => sk.S === 'entry/first');
    await world.ask();
    await world.answer(ANN, 'approve', {}, 'first');
    await world.answer(BOB, 'approve');
    await world.pass(30 * DAY);
    expect(await isKept()).toBe(true);

    isDown = false;
    await world.post(FLOW, 'retry');
    await world.idle();
    if (options.repeat) await world.post(FLOW, 'deadline', { timeout: '60 days' });
    await world.pass(22 * DAY);

    expect(await isKept()).toBe(false);
  },
);

test('a count whose reply is lost counts once, and is no duplicate', async () => {
  const world = await startClaims();
  await world.ask({ needed: 3 });
  const lost = inject(world, isAction('UpdateItem'), loseReply, 1);

  expect((await world.answer(ANN, 'approve')).body).toMatchObject({ verdict: 'counted', duplicate: false });

  expect(lost.hits).toBe(1);
  expect((await world.answer(BOB, 'approve')).body.verdict).toBe('counted');
  expect((await world.answer(CY, 'approve')).body.verdict).toBe('won');
});

test('a count whose reply is lost while another decides the round is still counted', async () => {
  const world = await startClaims();
  await world.ask();
  const decideUnseen = (proceed) => loseReply(() => proceed().then(() => world.answer(BOB, 'approve')));
  inject(world, isAction('UpdateItem'), decideUnseen, 1);

  expect((await world.answer(ANN, 'approve')).body.verdict).toBe('counted');
  expect(await world.result(FLOW)).toMatchObject({ winner: { by: BOB } });
});

test.each([
  ['before', isAction('UpdateItem')],
  ['after', savesResult],
])('a response whose handler fails %s the count is finished by its timer', async (_, matches) => {
  const world = await startClaims();
  await world.ask();
  inject(world, matches, refuse, 1);

  expect((await world.answer(ANN, 'approve')).status).toBe(503);
  await world.pass(MINUTE);

  expect(await world.history(FLOW)).toMatchObject([{ by: ANN, verdict: 'counted' }]);
  expect((await world.answer(BOB, 'approve')).body.verdict).toBe('won');
});

test('the longest names, ids, input, payload and output fit in the record and in a published event', async () => {
  const large = 'x'.repeat(64 * 1024 - 30);
  const recipients = Array.from({ length: 100 }, (_, index) => String(index).padStart(254, '語'));
  const world = await startClaims({ recipients }, { steps: { close: () => large } });
  await world.start(FLOW, { input: { large, needed: 'all' } });

  for (const [index, name] of recipients.entries()) {
    await world.answer(name, 'approve', index === 99 ? { large } : {}, String(index).padStart(128, 'k'));
  }
  await world.idle();

  expect(await world.read(FLOW)).toMatchObject({ outcome: 'approve' });
  expect(world.aws.publishedEvents(world.resources.eventBus)).toHaveLength(2);
});
