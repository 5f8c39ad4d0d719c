import { expect, test } from 'vitest';
import { measureLateness, measureLosses } from './measure.ts';

test("other flows' events delay a timeout by under two minutes, with few writes and no alarm", async () => {
  const rows = await measureLateness(100, 1);

  expect(rows.filter(({ p99S, mostWrites, alarms }) => p99S >= 120 || mostWrites > 3 || alarms > 0)).toEqual(
    [],
  );
  // Otherwise the traffic never reached the counts.
  expect(rows.find(({ traffic }) => traffic === '200 events a second').medianS).toBeGreaterThanOrEqual(90);
});

test('an outage across the deadline loses a timely event only if the counts lag, and then with an alarm', async () => {
  const rows = await measureLosses(20, 1);

  expect(
    rows.filter(({ maxLagS, lost, lostInSilence }) => (maxLagS === 0 ? lost : lostInSilence) > 0),
  ).toEqual([]);
  expect(rows.some(({ lost }) => lost > 0)).toBe(true);
});
