import { expect, test } from 'vitest';
import { ARMED, ask, DEADLINE, given } from './given.ts';

test('a cancel that only ends the repeating is told why it did not win', () => {
  const [running, closing] = [given(ask({ repeat: true })), given(ask({ repeat: true }))];
  running.send('low', ARMED + 1);

  expect(running.send('cancel', ARMED + 2)).toMatchObject({
    verdict: 'lost',
    reason: 'decided',
    ending: true,
  });
  expect(closing.send('cancel', DEADLINE)).toMatchObject({
    verdict: 'expired',
    reason: 'late',
    ending: true,
  });
});
