import { describe, expect, test } from 'vitest';
import { ask, DEADLINE, given } from './given.ts';

const recipients = () => ['ann'];
const EXTEND = { action: 'deadline', wait: { timeoutMs: 3_600_000 } };

describe.each([
  ['an invitation', { recipients, onInvited: 'one' }, DEADLINE + 10],
  ['a reminder', { reminders: [{ after: '99 s', step: 'one' }] }, DEADLINE + 10],
  [
    'a reminder past the deadline, on a slow clock',
    { reminders: [{ after: '101 s', step: 'one' }] },
    DEADLINE - 10,
  ],
])('%s that finds its round overdue', (_, options, atMs) => {
  function putOff() {
    const flow = given(ask(options));
    const first = flow.job('hook');
    expect([flow.hook(first, atMs), flow.hook(first, atMs)]).toEqual(['did not run', 'did not run']);
    expect(flow.saves).toEqual(['hook']);
    return { flow, again: flow.hookJob() };
  }

  test('runs after a move that came in time and was written later', () => {
    const { flow, again } = putOff();

    flow.command(EXTEND, DEADLINE - 20);

    expect(flow.hook(again, again.dueAtMs)).toBe('ran');
  });

  test('is given up after a few looks, if no timer comes', () => {
    const { flow } = putOff();

    const looks = [];
    for (let job = flow.hookJob(); job && looks.length < 10; job = flow.hookJob()) {
      expect(flow.hook(job, job.dueAtMs)).toBe('did not run');
      looks.push(job.dueAtMs - DEADLINE);
    }

    expect(looks.length).toBeLessThan(10);
    expect(looks.at(-1)).toBeGreaterThanOrEqual(60_000);
  });

  test('is given up once the round is closing', () => {
    const { flow, again } = putOff();

    flow.timer(DEADLINE + 5000, 'backlog');

    expect(flow.hook(again, again.dueAtMs)).toBe('did not run');
    expect(flow.hookJob()).toBeUndefined();
  });
});

test('a hook that was claimed in time runs, though the deadline that it read passes during the claim', () => {
  const flow = given(ask({ recipients, onInvited: 'one' }));

  expect(flow.hook(flow.job('hook'), DEADLINE - 10, 20)).toBe('ran');
});
