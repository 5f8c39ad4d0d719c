import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyJson, bodyText, cutShort, rarely, SEED } from './arbitraries.ts';
import { startTarget } from './target.ts';

const members = fc.record({
  choice: rarely(anyJson),
  id: rarely(anyJson),
  channel: fc.oneof(fc.constantFrom('"open"', '"strict"', '"cancel"', '"timeout"'), rarely(anyJson)),
  eventId: rarely(anyJson),
  payload: anyJson,
});

const message = members.map(
  ({ choice = '"target"', id = '"t-1"', channel = '"open"', eventId = 'null', payload }) =>
    // An id is logged, so it does not carry the mark of what must not be.
    `${`{"choice":${choice},"id":${id},"channel":${channel},"eventId":${eventId}`.replaceAll('PRIVATE', '')},"payload":${payload}}`,
);

// SQS takes no empty message, and only the characters of XML.
const sendable = (body) => `${body.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '')} `;

test('any message is either stored as an event, or dead-lettered whole with nothing changed', async () => {
  const world = await startTarget();
  await world.fresh();
  let before = await world.table();
  let stored = 0;

  const messages = fc.oneof({ arbitrary: message, weight: 4 }, cutShort(message), bodyText).map(sendable);
  const holds = fc.asyncProperty(messages, async (body) => {
    const lettersBefore = world.deadLetters().length;
    await world.enqueue(body);
    const after = await world.table();
    expect(world.aws.messages(world.resources.queues.events)).toEqual([]);
    if (world.deadLetters().length > lettersBefore) {
      expect(world.deadLetters().at(-1).body).toBe(body);
      expect(after).toEqual(before);
    } else {
      expect(after).not.toEqual(before);
      stored++;
    }
    before = after;
  });
  await fc.assert(holds, { seed: SEED, numRuns: 150, endOnFailure: true });

  expect(stored).toBeGreaterThan(10);
  expect(world.logs('dead-letter').length).toBeGreaterThan(10);
  world.expectDiscreetLogs();
});

test('a message as large as SQS allows is dead-lettered at once, though no reason fits beside it', async () => {
  const world = await startTarget();

  await world.enqueue('x'.repeat(1024 * 1024));
  await world.idle();

  expect(world.deadLetters()).toHaveLength(1);
  expect(world.logs('dead-letter')).toMatchObject([{ reason: expect.stringContaining('too large') }]);
});
