import { EventBridge } from '@aws-sdk/client-eventbridge';
import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { kitFor } from '../support/kit.ts';
import { HOUR, MINUTE, startWorld } from '../support/world.ts';
import upload from './choices.ts';
import { objectCreated } from './events.ts';
import steps from './steps.ts';

const { eventBridge, payload } = upload.definition.channels[0];
const stored = { name: 'stored', payload, eventBridge };
const choiceOf = (channels, name = 'upload') =>
  implement(
    defineChoice({
      name,
      channels: channels.map((each) => ({ steps: [], ...each })),
      timeout: { after: '1 hour', steps: [] },
    }),
    {},
  );

async function waiting(implemented = choiceOf([stored])) {
  const world = await startWorld(implemented);
  await world.start('upload/a');
  return Object.assign(world, {
    async put(event) {
      const published = world.aws.publishEvent(event);
      await world.idle();
      return published;
    },
  });
}

test('in the kit, an event decides the flow that it names and no other', async () => {
  const kit = await kitFor(steps);
  const uploads = kit.connect(upload);
  await Promise.all([uploads.start('a'), uploads.start('4711')]);

  await kit.putEvent({ ...objectCreated('a'), 'detail-type': 'Object Deleted' });
  await kit.putEvent(objectCreated(4711, 12));

  expect(await uploads.get('a')).toMatchObject({ status: 'waiting' });
  expect(await uploads.get('4711')).toMatchObject({ outcome: 'stored', steps: [{ output: 12 }] });
});

test("the SDK's PutEvents reaches a channel, under the event's id", async () => {
  const listener = { pattern: { source: ['shop'] }, flowId: ({ detail }) => detail.order };
  const world = await waiting(choiceOf([{ name: 'paid', eventBridge: listener }]));

  const { Entries } = await new EventBridge(world.aws.clientConfig).putEvents({
    Entries: [{ Source: 'shop', DetailType: 'Paid', Detail: '{"order":"a"}' }],
  });
  await world.idle();

  expect(await world.history('upload/a')).toMatchObject([
    { verdict: 'won', eventId: Entries[0].EventId, via: 'queue' },
  ]);
});

test("an event that several rules deliver counts once for each flow, on that flow's first channel", async () => {
  const channels = [stored, { ...stored, name: 'second' }];
  const world = await waiting([choiceOf(channels), choiceOf(channels, 'audit')]);
  await world.start('audit/a');

  await world.put(objectCreated('a'));

  for (const flow of ['upload/a', 'audit/a'])
    expect(await world.history(flow)).toMatchObject([{ channel: 'stored', verdict: 'won' }]);
  expect(world.deadLetters()).toEqual([]);
});

test('an event that names no flow is ignored, and one for a flow that does not exist is kept', async () => {
  const world = await waiting();

  await world.put(objectCreated(undefined));
  await world.put(objectCreated('b'));

  expect(world.logs('rejected')).toMatchObject([{ id: 'b', verdict: 'unmatched' }]);
  expect(world.deadLetters()).toEqual([]);
});

test("a function that throws dead-letters the event, keeps it out of the log, and stops no other choice's", async () => {
  const throwing = { ...eventBridge, payload: ({ detail }) => new URL(detail.object.size) && {} };
  const world = await waiting([
    choiceOf([{ ...stored, eventBridge: throwing }]),
    choiceOf([{ name: 'seen', eventBridge: { ...eventBridge, payload: undefined } }], 'audit'),
  ]);
  await world.start('audit/a');

  const event = await world.put(objectCreated('a', 'PRIVATE'));

  expect(JSON.parse(world.deadLetters()[0].body)).toEqual(event);
  expect(world.logs('dead-letter')[0].reason).toBe(
    'The payload function of the channel "stored" of "upload" threw',
  );
  expect(JSON.stringify(world.lines)).not.toContain('PRIVATE');
  expect([(await world.read('upload/a')).status, (await world.read('audit/a')).outcome]).toEqual([
    'waiting',
    'seen',
  ]);
});

test('a payload that the schema refuses does not win', async () => {
  const world = await waiting();

  await world.put(objectCreated('a', 'five'));

  expect(world.logs('dead-letter')).toMatchObject([{ reason: expect.stringContaining('schema refuses') }]);
  expect(await world.read('upload/a')).toMatchObject({ status: 'waiting' });
});

test("an event's own time does not make it timely", async () => {
  const world = await waiting();
  const time = new Date(world.clock.nowMs() + MINUTE).toISOString();
  await world.pass(HOUR + MINUTE);

  await world.put({ ...objectCreated('a'), time });

  expect(world.logs('rejected')).toMatchObject([{ verdict: 'expired', reason: 'late' }]);
});

test('a channel that is renamed with formerly still decides a round that was armed before', async () => {
  const world = await waiting();
  await world.deploy(choiceOf([{ ...stored, name: 'saved', formerly: 'stored' }]));

  await world.put(objectCreated('a'));

  expect(await world.history('upload/a')).toMatchObject([{ channel: 'stored', verdict: 'won' }]);
});

test.each([
  ['adds a channel ahead of', ['newer', 'stored', 'second']],
  ['reorders', ['second', 'stored']],
])("a deploy that %s a round's channels does not change which one hears an event", async (_, names) => {
  const listening = (name) => ({
    name,
    eventBridge: { ...eventBridge, payload: () => ({ for: name }) },
    payload: z.object({ for: z.string() }),
  });
  const world = await waiting(choiceOf(['stored', 'second'].map(listening)));
  await world.deploy(choiceOf(names.map(listening)));

  await world.put(objectCreated('a'));

  expect(await world.history('upload/a')).toMatchObject([
    { channel: 'stored', verdict: 'won', payload: { for: 'stored' } },
  ]);
  expect(world.deadLetters()).toEqual([]);
});

test("once a pattern is removed, a queued event is dead-lettered and the round's timeout names the channel", async () => {
  const world = await waiting();
  world.mappings.events.pause();
  await world.put(objectCreated('a'));

  await world.deploy(choiceOf([{ name: 'stored', payload }]));
  await world.put(objectCreated('a'));
  await world.pass(HOUR + MINUTE);

  expect(world.logs('dead-letter')).toMatchObject([
    { reason: expect.stringContaining('No deployed channel') },
  ]);
  expect(world.logs('definition-gone')).toMatchObject([{ channel: 'stored' }]);
});

test.each([
  [{ flowId: undefined }, /needs a flowId/],
  [{ pattern: { source: 'aws.s3' } }, /a list .* at \$\.source/],
  [{ pattern: { detailType: ['Object Created'] } }, /write "detail-type"/],
  [{ filter: () => true }, /Unknown option "filter"/],
])('the mistake %o is named when the choice is defined', (change, message) => {
  expect(() => choiceOf([{ ...stored, eventBridge: { ...eventBridge, ...change } }])).toThrow(message);
});

test('an event that comes again after its channel was renamed is a repeat', async () => {
  const world = await waiting();
  const published = await world.put(objectCreated('a'));
  await world.deploy(choiceOf([{ ...stored, name: 'kept', formerly: 'stored' }]));

  await world.enqueue(published);
  await world.idle();

  expect(await world.history('upload/a')).toMatchObject([{ channel: 'stored', verdict: 'won' }]);
  expect(world.deadLetters()).toEqual([]);
});

test('an event whose flowId gives nothing is logged as ignored', async () => {
  const world = await waiting(
    choiceOf([{ ...stored, eventBridge: { ...eventBridge, flowId: () => undefined } }]),
  );

  await world.put(objectCreated('a'));

  expect(world.logs('ignored')).toMatchObject([{ choice: 'upload', channel: 'stored' }]);
});
