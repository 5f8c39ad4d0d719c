import { describe, expect, test } from 'vitest';
import { ARMED, ask, DEADLINE, given } from './given.ts';

// A twentieth of the wait.
const DUE = DEADLINE + 5000;
const GRACE_MS = 15 * 60_000;

/** Shows the timer each of these in turn. Gives how long after the deadline it looked, in seconds. */
function look(flow, ...shown) {
  return shown.map((queues) => {
    const atMs = flow.round().looks?.nextAtMs ?? DUE;
    expect(flow.timer(atMs, queues)).toBe('looked');
    return (atMs - DEADLINE) / 1000;
  });
}

test.each([
  { after: '10 s', afterMs: 2000 },
  { after: '100 s', afterMs: 5000 },
  { after: '3 days', afterMs: 30_000 },
  { after: '3 days', grace: '10 s', afterMs: 10_000 },
  { after: '3 days', grace: '0 s', afterMs: 2000 },
])(
  'given a wait of $after and the grace $grace, the first look is $afterMs ms after the deadline',
  (wait) => {
    const flow = given(ask({ timeout: { after: wait.after, grace: wait.grace, steps: [] } }));
    const { deadlineMs } = flow.round();
    expect(flow.timer(deadlineMs, 'empty')).toEqual({ dueAtMs: deadlineMs + wait.afterMs });
  },
);

describe('given a round at its deadline', () => {
  test('when both queues are empty at the first look, then one write times it out', () => {
    const flow = given();
    look(flow, 'empty');
    expect(flow.round()).toMatchObject({ outcome: 'timeout', decision: { decidedAtMs: DUE } });
    expect(flow.saves).toEqual(['flow']);
  });

  test('when other events flow at two looks, then it times out at the second, with no fault', () => {
    const flow = given();
    expect(look(flow, 'flowing', 'flowing')).toEqual([5, 90]);
    expect(flow.round().outcome).toBe('timeout');
    expect(flow.saves).toEqual(['flow', 'flow']);
    expect(flow.notices).toEqual([]);
  });

  test.each([
    [['backlog', 'flowing'], 'flowing'],
    [['flowing', 'backlog', 'flowing'], 'flowing'],
    [['flowing', 'retrying', 'retrying'], 'flowing'],
    [['backlog', 'backlog'], 'empty'],
  ])('when its looks show %j, then it waits, and times out on %s', (shown, last) => {
    const flow = given();
    look(flow, ...shown);
    expect(flow.round()).toMatchObject({ status: 'waiting', closing: true });
    look(flow, last);
    expect(flow.round().outcome).toBe('timeout');
  });

  test('when there is a backlog, then an event that came in time still wins', () => {
    const flow = given();
    look(flow, 'backlog');
    expect(flow.send('low', DEADLINE - 1, { handledAtMs: DUE + 600_000 }).verdict).toBe('won');
  });

  test.each(['backlog', 'retrying'])(
    'when every look shows %s, then the grace ends it, as a fault',
    (queues) => {
      const flow = given();
      const seconds = look(flow, ...Array(13).fill(queues));
      expect(seconds.at(-1)).toBe(5 + GRACE_MS / 1000);
      expect(flow.notices).toMatchObject([{ event: 'grace-ran-out', queues, round: 1 }]);
      expect(flow.send('low', DEADLINE - 1)).toMatchObject({ reason: 'overtaken', winner: 'timeout' });
    },
  );

  test('when a short grace ends amid healthy traffic, then that is no fault', () => {
    const flow = given(ask({ timeout: { after: '100 s', steps: [], grace: '20 s' } }));
    expect(look(flow, 'flowing', 'flowing')).toEqual([5, 25]);
    expect(flow.round().outcome).toBe('timeout');
    expect(flow.notices).toEqual([]);
  });

  test('when a timer that has looked comes again, then it starts no second series of looks', () => {
    const flow = given();
    const job = flow.job('timer');
    flow.timer(DUE, 'backlog', job);
    expect(flow.timer(DUE + 5000, 'backlog', job)).toBe('done');
    expect(flow.saves).toEqual(['flow']);
  });

  test.each([
    ['before', () => {}],
    ['after', (flow) => look(flow, 'empty')],
  ])('when a timely dead letter is redriven %s the timeout is written, then it is overtaken', (_, close) => {
    const flow = given();
    close(flow);
    const redriven = flow.send('low', DUE + 1, { firstReceivedAtMs: DEADLINE - 1 });
    expect(redriven).toMatchObject({ verdict: 'expired', reason: 'overtaken' });
    expect(flow.send('low', DUE + 1, { firstReceivedAtMs: DEADLINE }).reason).toBe('late');
  });

  test('when a late event comes, then it is expired, the deadline is fixed, and a timely one still wins', () => {
    const flow = given();
    expect(flow.send('high', DEADLINE)).toMatchObject({ verdict: 'expired', reason: 'late', winner: null });
    expect(flow.command({ action: 'deadline', wait: { timeoutMs: 60_000 } }, DEADLINE - 1)).toEqual({
      refused: 'conflict',
    });
    expect(flow.send('low', DEADLINE - 1, { handledAtMs: DUE }).verdict).toBe('won');
  });

  test('when a late copy of an event is handled before the timely one, then its verdict stands, with an alarm', () => {
    const flow = given();
    flow.send('low', DEADLINE, { eventId: 'twice' });
    expect(flow.send('low', DEADLINE - 1, { eventId: 'twice', handledAtMs: DUE }).verdict).toBe('expired');
    expect(flow.notices).toMatchObject([{ event: 'overtaken', eventId: 'twice' }]);
  });

  test('when a late cancel comes to a repeating flow, then a timely event wins its last round', () => {
    const flow = given(ask({ repeat: true }));
    expect(flow.send('cancel', DEADLINE)).toMatchObject({ verdict: 'expired', ending: true });
    flow.send('low', DEADLINE - 1, { handledAtMs: DUE });
    flow.work(DUE);
    expect(flow.round()).toMatchObject({ number: 1, outcome: 'low' });
  });

  test('when the timer is skipped, then the round closes at once and nobody was overtaken', () => {
    const flow = given();
    flow.timer(DUE, 'backlog');
    expect(flow.send('timeout', DUE + 1).verdict).toBe('won');
    expect(flow.send('low', ARMED + 1, { handledAtMs: DUE + 2 })).toMatchObject({
      verdict: 'expired',
      reason: 'decided',
    });
  });
});
