import { expect, test } from 'vitest';
import { ARMED, ask, given } from './given.ts';

test.each([
  [21_000, ARMED + 51_000],
  [20_000, undefined],
  [5000, undefined],
])(
  'a deadline that is moved to %i ms ahead sets a reminder only if its time is still to come',
  (timeoutMs, dueAtMs) => {
    const flow = given(ask({ reminders: [{ before: '20 s', step: 'remind' }] }));

    flow.command({ action: 'deadline', wait: { timeoutMs } }, ARMED + 50_000);

    expect(flow.round().deadlineMs).toBe(ARMED + 50_000 + timeoutMs);
    expect(flow.job('hook')?.dueAtMs).toBe(dueAtMs);
  },
);
