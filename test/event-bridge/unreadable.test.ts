import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { queued } from '../support/faults.ts';
import { startWorld } from '../support/world.ts';

const SECRET = 'not-for-the-log';
const DEEP = `${'['.repeat(20_000)}"${SECRET}"${']'.repeat(20_000)}`;

const listening = (name, source = {}) =>
  implement(
    defineChoice({
      name,
      channels: [
        {
          name: 'stored',
          steps: [],
          eventBridge: {
            pattern: { source: ['shop'] },
            flowId: ({ detail }) => detail.id,
            payload: () => ({}),
            ...source,
          },
        },
      ],
      timeout: { after: '1 hour', steps: [] },
    }),
    {},
  );
const busEvent = (detail) => `{"id":"e-1","source":"shop","detail-type":"Stored","detail":${detail}}`;
const raise = (thrown) => () => {
  throw thrown;
};

test.each([
  ['an id that cannot be made a string', {}, '{"id":{"toString":1}}', 'The id must be a string'],
  [
    'a matched field that is 20,000 deep',
    { pattern: { detail: { tag: ['a'] } } },
    `{"id":"a","tag":${DEEP}}`,
    'cannot be read',
  ],
  ['another field that is 20,000 deep', {}, `{"id":"a","tag":${DEEP}}`, 'cannot be read'],
  ['a function that throws what is no error', { flowId: raise({ toString: 1, SECRET }) }, '{}', SECRET],
  ['a function that throws nothing', { by: raise(undefined) }, '{"id":"a"}', 'The by function'],
  [
    'a payload that throws when it is written',
    { payload: () => ({ toJSON: raise(new Error(SECRET)) }) },
    '{"id":"a"}',
    SECRET,
  ],
])('an event with %s is a dead letter at once', async (_, source, detail, reason) => {
  const world = await startWorld(listening('upload', source));
  await world.start('upload/a');
  await world.enqueue(busEvent(detail));
  await world.idle();

  expect(world.deadLetters()).toMatchObject([
    { body: busEvent(detail), attributes: { reason: { StringValue: expect.stringContaining(reason) } } },
  ]);
  expect([...queued(world, 'events'), ...queued(world, 'retries'), ...world.logs('error')]).toEqual([]);
  expect(JSON.stringify(world.lines)).not.toContain(SECRET);
});

test("an event that one choice's function cannot read still reaches the other, as does the rest of its batch", async () => {
  const world = await startWorld([
    listening('broken', { flowId: () => ({ toString: 1 }) }),
    listening('upload'),
  ]);
  await world.start('upload/a');
  await world.start('upload/b');
  await world.enqueue(busEvent('{"id":"a"}'), { choice: 'upload', id: 'b', channel: 'stored' });
  await world.idle();

  for (const id of ['a', 'b'])
    expect(await world.read(`upload/${id}`)).toMatchObject({ status: 'completed' });
  expect(world.deadLetters()).toHaveLength(1);
});
