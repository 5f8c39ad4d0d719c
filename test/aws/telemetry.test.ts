import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { decodeItem } from '../../lib/aws/table/item-format.ts';
import { message, startOffers } from '../engine/offers.ts';
import { inject, isAction, refuse } from '../support/faults.ts';
import { DAY, HOUR, MINUTE, SECOND, startWorld } from '../support/world.ts';
import { overwrite, storedItems } from './table.ts';

const dimensionOf = (world, metric, name) =>
  world.lines.filter((line) => metric in line).map((line) => line[name]);

test('logs hold no input, payload, output, link token or secret', async () => {
  const note = 'PRIVATE';
  const steps = {
    fulfillOffer: ({ attempt }) => (attempt === 1 ? Promise.reject(new Error('Down.')) : note),
  };
  const world = await startOffers({ steps });
  const { links } = (await world.start('offer/o-1', { input: { summary: note } })).body;
  await world.send('offer/o-1', 'accept', { note });
  await world.send('offer/o-1', 'reject', { note });
  await world.send('offer/nobody', 'reject', { note });
  await world.post('offer/o-1', 'cancel', { reason: note });
  await world.enqueue(`{"payload": ${note}}`, message('o-1', 'accept', { payload: { [note]: note } }));
  await world.pass(MINUTE);
  inject(world, isAction('PutItem'), refuse, 2);
  await world.send('offer/o-1', 'reject', { note });
  await world.enqueue(message('o-1', 'reject', { payload: { note } }));
  await world.pass(HOUR);

  const record = (await storedItems(world)).find(({ sk }) => sk.S === 'flow');
  const tokens = Object.values(links).map((link) => link.split('/').at(-1));
  const events = new Set(world.lines.flatMap(({ event }) => event ?? []));
  expect(events).toEqual(
    new Set(['decided', 'completed', 'rejected', 'invalid', 'step-failed', 'dead-letter', 'error']),
  );
  expect(JSON.stringify(world.lines)).not.toMatch(
    new RegExp([note, decodeItem(record).secret, ...tokens].join('|')),
  );
});

test('metrics count each decision and miss, and time only what was waited for', async () => {
  const world = await startOffers();
  for (const id of ['accepted', 'cancelled', 'skipped', 'expired']) await world.start(`offer/${id}`);
  await world.pass(90 * SECOND);
  await world.send('offer/accepted', 'accept');
  await world.post('offer/cancelled', 'cancel');
  await world.post('offer/skipped', 'skip-timer');
  await world.send('offer/accepted', 'reject');
  await world.send('offer/skipped', 'reject');
  world.mappings.timers.pause();
  await world.pass(3 * DAY - 53 * SECOND);
  world.mappings.timers.resume();
  await world.send('offer/nobody', 'reject');
  await world.idle();

  expect(world.metric('Activations')).toEqual([1, 1, 1, 1]);
  expect(dimensionOf(world, 'Activations', 'Channel')).toEqual(['accept', 'cancel', 'timeout', 'timeout']);
  expect(world.metric('RejectedEvents')).toEqual([1, 1, 1]);
  expect(dimensionOf(world, 'RejectedEvents', 'Verdict')).toEqual(['lost', 'expired', 'unmatched']);
  expect(world.metric('WaitTime')).toEqual([90 * SECOND]);
  expect(world.metric('TimerLateness')).toEqual([7 * SECOND]);
  expect(world.metric('DualActivations')).toEqual([0, 0, 0, 0]);
  expect(world.lines.find((line) => 'WaitTime' in line)).toMatchObject({
    Deployment: 'local',
    Choice: 'offer',
    _aws: { CloudWatchMetrics: [{ Dimensions: [['Deployment', 'Choice']] }] },
  });
});

test.each([
  ['replaced', 'winner', JSON.stringify(['reject', {}, 1, 1]), 'reject'],
  ['erased', 'status', 'waiting', null],
])('DualActivations rises when a decision is %s', async (_, attribute, S, replacedBy) => {
  const world = await startOffers();
  await world.start('offer/o-1');
  await world.send('offer/o-1', 'accept');
  await world.idle();

  await overwrite(world, 'offer/o-1', attribute, { S });
  await world.idle();

  expect(world.metric('DualActivations')).toEqual([0, 1]);
  expect(world.logs('dual-activation')).toMatchObject([{ id: 'o-1', channel: 'accept', replacedBy }]);
});

test('a failure that a handler catches counts as a fault of the deployment, and a bad message does not', async () => {
  const world = await startOffers();
  await world.start('offer/o-1');
  await world.enqueue('no event');
  await world.idle();
  expect(world.logs('dead-letter')).toHaveLength(1);
  expect(world.metric('Faults')).toEqual([]);

  inject(world, isAction('PutItem'), refuse, 1);
  await world.enqueue(message('o-1', 'accept'));
  await world.idle();

  expect(world.lines.filter((line) => 'Faults' in line)).toMatchObject([
    { Faults: 1, _aws: { CloudWatchMetrics: [{ Dimensions: [['Deployment']] }] } },
  ]);
});

test('StepFailures counts the attempts of a hook whose process dies', async () => {
  const choice = defineChoice({
    name: 'job',
    channels: [{ name: 'go', steps: [] }],
    timeout: { after: '3 days', steps: [] },
    onArmed: 'notify',
  });
  const run = () => void inject(world, isAction('PutItem'), refuse, 1);
  const world = await startWorld(implement(choice, { notify: { run, attempts: 2 } }), { frozen: true });

  await world.start('job/j-1');
  await world.pass(DAY);

  expect(world.logs('step-failed')).toMatchObject([{ attempt: 1 }, { attempt: 2 }]);
  expect(world.metric('StepFailures')).toEqual([1, 1]);
});
