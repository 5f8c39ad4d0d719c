import { expect, test } from 'vitest';
import { VARIABLES } from '../../lib/aws/environment.ts';
import { FORMAT } from '../../lib/aws/table/attributes.ts';
import { startOffers } from '../engine/offers.ts';
import { inject, isAction, queued, refuse } from '../support/faults.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../support/world.ts';
import { overwrite } from './table.ts';

const LATER_FORMAT = { N: String(FORMAT + 1) };
const BUS = 'deferred-choice';
const withBus = { environment: { [VARIABLES.eventBus]: BUS } };
const isJobOf = (id) => (call) =>
  call.action === 'SendMessage' && JSON.parse(call.input.MessageBody).id === id;

test('a job that cannot start is handed to the timer queue, and holds up no other flow', async () => {
  const world = await startOffers();
  await Promise.all([world.start('offer/o-1'), world.start('offer/o-2')]);
  inject(world, isJobOf('o-1'), refuse, 1);

  await world.send('offer/o-1', 'accept');
  await world.send('offer/o-2', 'accept');
  await world.idle();
  expect(['o-1', 'o-2'].map(world.stepsRun)).toEqual([[], ['fulfillOffer']]);
  expect(queued(world, 'timers')).toHaveLength(1);

  await world.pass(SECOND);
  expect(world.stepsRun('o-1')).toEqual(['fulfillOffer']);
});

test('a schedule that could not be created is created from the timer queue', async () => {
  const world = await startOffers();
  inject(world, isAction('CreateSchedule'), refuse, 3);

  await world.start('offer/o-1');
  await world.pass(HOUR);

  expect(world.aws.schedules()).toHaveLength(1);
  expect([...queued(world, 'timers'), ...world.deadLetters()]).toEqual([]);
});

test('when the stream replays a batch, each step runs once and each decision counts once', async () => {
  const world = await startOffers();
  const ids = ['o-1', 'o-2', 'o-3'];
  world.mappings.relay.pause();
  for (const id of ids) {
    await world.start(`offer/${id}`);
    await world.send(`offer/${id}`, 'accept');
  }
  const fault = inject(world, isJobOf('o-2'), refuse, 4);

  world.mappings.relay.resume();
  await world.pass(HOUR);

  expect(fault.hits).toBe(4);
  expect(ids.map(world.stepsRun)).toEqual(Array(3).fill(['fulfillOffer']));
  expect(world.logs('decided').map(({ id }) => id)).toEqual(ids);
  expect([...world.aws.schedules(), ...world.deadLetters()]).toEqual([]);
});

test.each([
  ['of a later format', 'format', LATER_FORMAT, new RegExp(`has format ${FORMAT + 1}`)],
  ['that is damaged', 'state', { S: '{"note": PRIVATE}' }, /offer\/bad is damaged/],
])(
  'a record %s is dead-lettered and refused by name, and blocks nothing',
  async (_what, name, value, cause) => {
    const world = await startOffers();
    await world.start('offer/bad', { timeout: '1 minute' });
    await overwrite(world, 'offer/bad', name, value);

    await world.start('offer/good');
    await world.send('offer/good', 'accept');
    await world.pass(MINUTE);

    expect(world.stepsRun('good')).toEqual(['fulfillOffer']);
    expect(world.deadLetters()).toMatchObject([{ body: expect.stringContaining('offer/bad') }]);
    expect(world.logs('dead-letter')).toMatchObject([{ reason: expect.stringMatching(cause) }]);
    expect(await world.read('offer/bad')).toMatchObject({
      status: 503,
      detail: expect.stringMatching(cause),
    });
    expect(JSON.stringify(world.lines)).not.toContain('PRIVATE');
  },
);

test.each([
  ['its dead letter', (call) => call.input.QueueUrl?.includes('dead-letters')],
  ['an earlier change', isJobOf('earlier')],
])('an unreadable record makes nothing count twice when %s fails', async (_what, matches) => {
  const world = await startOffers();
  for (const id of ['earlier', 'bad', 'later']) await world.start(`offer/${id}`);
  await world.idle();
  world.mappings.relay.pause();
  await world.send('offer/earlier', 'accept');
  await overwrite(world, 'offer/bad', 'format', LATER_FORMAT);
  await world.send('offer/later', 'accept');
  const fault = inject(world, matches, refuse, 2);

  world.mappings.relay.resume();
  await world.pass(HOUR);

  expect(fault.hits).toBe(2);
  expect(world.logs('decided').map(({ id }) => id)).toEqual(['earlier', 'later']);
  expect(world.deadLetters()[0].body).toContain('offer/bad');
});

test('each decision and each close is published to the bus', async () => {
  const world = await startOffers(withBus);
  const input = { customer: 'customer-17' };
  await world.start('offer/o-1', { input });

  await world.send('offer/o-1', 'accept', { note: 'Yes' });
  await world.send('offer/o-1', 'reject');
  await world.idle();

  const { winner } = await world.read('offer/o-1');
  const about = { deployment: 'local', choice: 'offer', id: 'o-1', round: 1, input, winner };
  expect(
    world.aws.publishedEvents(BUS).map((event) => [event.source, event['detail-type'], event.detail]),
  ).toEqual([
    ['deferred-choice', 'Round Decided', { ...about, status: 'running', outcome: null, final: false }],
    ['deferred-choice', 'Round Closed', { ...about, status: 'completed', outcome: 'accepted', final: true }],
  ]);
});

test('nothing is published unless a bus is set', async () => {
  const world = await startOffers();
  const puts = inject(world, isAction('PutEvents'), refuse);

  await world.start('offer/o-1');
  await world.pass(4 * DAY);

  expect([world.stepsRun('o-1'), puts.hits]).toEqual([['expireOffer'], 0]);
});

test.each([
  ['an error', refuse],
  ['a refused entry', () => ({ FailedEntryCount: 1, Entries: [{ ErrorCode: 'InternalFailure' }] })],
])('%s from the bus delays no branch and loses no event', async (_what, cause) => {
  const world = await startOffers(withBus);
  const fault = inject(world, isAction('PutEvents'), cause);
  await world.start('offer/o-1');

  await world.send('offer/o-1', 'accept');
  await world.idle();
  expect((await world.read('offer/o-1')).outcome).toBe('accepted');
  await world.pass(5 * MINUTE);
  fault.end();
  await world.pass(5 * MINUTE);

  const types = world.aws.publishedEvents(BUS).map((event) => event['detail-type']);
  expect(types.sort()).toEqual(['Round Closed', 'Round Decided']);
});
