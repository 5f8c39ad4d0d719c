import { describe, expect, test } from 'vitest';
import { closeRound } from '../../lib/choice/race/close-round.ts';
import { inBatchOrder } from '../../lib/choice/race/priority.ts';
import { ARMED, ask, DEADLINE, finish, given, until } from './given.ts';

const NOW = DEADLINE - 10;
const WINS_AT = NOW + 1000;
const channels = ['high', 'middle', 'low'].map((name) => ({ name, steps: ['one'] }));
const asleep = (flow, channel, atMs, options?) =>
  until(flow.sending(channel, atMs, options), (stop) => stop === 'asleep');

describe('given a candidate below the top channel', () => {
  function tied(channel) {
    const flow = given(ask({ channels, tieWindow: '1 s' }));
    const deadlineJob = flow.job('timer');
    return { flow, deadlineJob, first: asleep(flow, channel, NOW, { eventId: 'first' }) };
  }

  test('when a higher one comes, then it takes the place, and the window does not grow', () => {
    const { flow, first } = tied('low');
    const second = asleep(flow, 'middle', NOW + 5);
    expect(flow.round().candidate).toMatchObject({ event: { channel: 'middle' }, winsAtMs: WINS_AT });
    expect([finish(first).verdict, finish(second).verdict]).toEqual(['lost', 'won']);
  });

  test.each([
    ['a lower event', 'low', NOW - 1],
    ['a later one on its channel', 'middle', NOW + 1],
    ['one on its channel at the same time', 'middle', NOW],
    ['a late event on the top channel', 'high', DEADLINE],
    ['a cancel', 'cancel', NOW + 1],
  ])('when %s comes, then the record is not written', (_, channel, atMs) => {
    const { flow } = tied('middle');
    const before = flow.record();
    asleep(flow, channel, atMs);
    expect(flow.record()).toBe(before);
  });

  test('when an earlier event on its channel is handled, then that takes the place', () => {
    const { flow } = tied('middle');
    asleep(flow, 'middle', NOW - 1, { eventId: 'earlier', handledAtMs: NOW + 1 });
    expect(flow.round().candidate.event.eventId).toBe('earlier');
  });

  test("when its timer comes, then it wins no sooner than the window's end", () => {
    const { flow } = tied('low');
    expect(flow.timer(WINS_AT)).toEqual({ dueAtMs: WINS_AT + 2000 });
    expect(flow.timer(WINS_AT + 2000)).toBe('done');
    expect(flow.round().decision.event.eventId).toBe('first');
  });

  test("when the deadline's timer comes inside the window of a slow event, then nothing is written", () => {
    const flow = given(ask({ channels, tieWindow: '1 s' }));
    const deadlineJob = flow.job('timer');
    asleep(flow, 'low', NOW, { handledAtMs: DEADLINE + 1500 });
    const before = flow.record();
    expect(flow.timer(DEADLINE + 2000, 'empty', deadlineJob)).toBe('done');
    expect(flow.record()).toBe(before);
  });

  test('when it came during a look at the queues, then the timeout is not written', () => {
    const { flow, deadlineJob } = tied('low');
    flow.run(() => closeRound(deadlineJob, 'empty', flow.deployed), DEADLINE + 5000);
    expect(flow.round().status).toBe('waiting');
  });
});

test('given a tie window and no candidate, when a cancel comes, then it wins at once', () => {
  const flow = given(ask({ tieWindow: '1 s' }));
  flow.send('cancel', NOW);
  expect(flow.round()).toMatchObject({ status: 'completed', decision: { decidedAtMs: NOW }, runs: [] });
});

describe('given a batch of two events for a flow that has not started', () => {
  const events = ['low', 'high'].map((channel) => ({ channel, receivedAtMs: ARMED }));

  test('when its choice is deployed, then they go in the declared order', () => {
    expect(inBatchOrder(events, undefined, ask())).toEqual(events.toReversed());
  });

  test('when it is not, then they stay as they came', () => {
    expect(inBatchOrder(events, undefined, undefined)).toEqual(events);
  });
});
