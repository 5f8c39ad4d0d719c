import { describe, expect, test } from 'vitest';
import { missNotices } from '../../lib/choice/outbox/notices.ts';
import { ARMED, ask, DEADLINE, finish, given, until } from './given.ts';

const REARMED = DEADLINE + 10_000;

/** A repeating flow whose first round timed out, and that has been answered this often since it was armed again. */
function movedOn(answers, beforeRearm = () => {}) {
  const flow = given(ask({ repeat: true }));
  flow.timer(DEADLINE + 5000, 'empty');
  beforeRearm(flow);
  flow.command({ action: 'rearm', wait: {} }, REARMED);
  for (let atMs = REARMED + 10; atMs <= REARMED + 10 * answers; atMs += 10) {
    flow.send('low', atMs);
    flow.work(atMs + 5);
  }
  return flow;
}

describe.each([0, 1, 20])('given a round that timed out, a re-arm and %i further rounds', (answers) => {
  const handledAtMs = REARMED + 1000;

  test('when an event that came in time is handled, then it was overtaken, with an alarm', () => {
    const flow = movedOn(answers);
    const verdict = flow.send('high', DEADLINE - 1, { eventId: 'slow', handledAtMs });

    expect(verdict).toMatchObject({ verdict: 'expired', reason: 'overtaken', round: 1, winner: 'timeout' });
    const entry = { event: { eventId: 'slow' }, round: 1, result: flow.result('slow') };
    expect(missNotices(entry)).toContainEqual(expect.objectContaining({ event: 'overtaken' }));
    expect(flow.round()).toMatchObject({ number: answers + 2, status: 'waiting' });
  });

  test('when a late event is handled, then it is unmatched, and a timely one that was redriven is overtaken', () => {
    const flow = movedOn(answers);
    const unmatched = { verdict: 'unmatched', reason: 'earlier-round' };

    expect(flow.send('high', DEADLINE, { handledAtMs })).toMatchObject(unmatched);
    expect(flow.send('high', handledAtMs, { firstReceivedAtMs: DEADLINE - 1 })).toMatchObject({
      reason: 'overtaken',
      round: 1,
    });
  });

  test('when a timely event finds that its late copy was handled first, then the alarm goes off', () => {
    const flow = movedOn(answers, (ended) => ended.send('low', DEADLINE + 6000, { eventId: 'twice' }));

    expect(flow.send('low', DEADLINE - 1, { eventId: 'twice', handledAtMs }).reason).toBe('late');
    expect(flow.notices).toMatchObject([{ event: 'overtaken', eventId: 'twice', round: 1 }]);
  });
});

test('given a round that an event won, when a slower one of that round is handled later, then it is unmatched', () => {
  const verdict = movedOn(20).send('high', REARMED + 57, { handledAtMs: REARMED + 1000 });

  expect(verdict).toMatchObject({ verdict: 'unmatched', reason: 'earlier-round' });
});

test('given a handler that read the record before the start, when its late copy is stored first, then the alarm goes off', () => {
  const flow = given(ask(), { started: false });
  const timely = until(flow.sending('low', ARMED, { eventId: 'twice' }), ({ kind }) => kind === 'entry');
  flow.start();
  flow.send('low', DEADLINE, { eventId: 'twice' });

  expect(finish(timely)).toMatchObject({ reason: 'late', round: 1, status: 'waiting' });
  expect(flow.notices).toMatchObject([{ event: 'overtaken', eventId: 'twice' }]);
});
