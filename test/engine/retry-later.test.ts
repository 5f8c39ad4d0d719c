import { defineChoice, implement, RetryLater } from 'deferred-choice';
import { expect, test } from 'vitest';
import { kitFor } from '../support/kit.ts';

const job = defineChoice({
  name: 'job',
  channels: [{ name: 'go', steps: ['work'] }],
  timeout: { after: '1 day', steps: [] },
  onArmed: 'ask',
});

/** Each call takes the next of `endings`: a pause to ask for, or an error to throw. After the last, it succeeds. */
async function started(name, endings) {
  const calls = [];
  const run = ({ attempt }) => {
    const ending = endings[calls.push(attempt) - 1];
    if (ending) throw ending instanceof Error ? ending : new RetryLater({ after: ending, reason: 'Busy.' });
  };
  const kit = await kitFor(implement(job, { ask: () => {}, work: () => {}, [name]: { attempts: 2, run } }));
  const jobs = kit.connect(job);
  await jobs.start('j');
  if (name === 'work') await jobs.send('j', 'go');
  await kit.settle();
  return { kit, jobs, calls };
}

test('a step is called again after its pause, and only its failures count as attempts', async () => {
  const { kit, jobs, calls } = await started('work', ['2 days', '1 s', new Error('Down.'), '1 min']);
  await kit.advance('47 hours');
  expect(calls).toEqual([1]);
  expect((await jobs.get('j')).steps).toMatchObject([{ status: 'pending', attempts: 0, error: 'Busy.' }]);

  await kit.advance('2 hours');
  expect(calls).toEqual([1, 1, 1, 2, 2]);
  expect(await jobs.get('j')).toMatchObject({ status: 'completed', steps: [{ attempts: 2 }] });
  expect(kit.logs.filter(({ event }) => event === 'step-failed')).toMatchObject([{ attempt: 1 }]);
});

test('the pauses may add up to 7 days, and a retry gives 7 more', async () => {
  const { kit, jobs, calls } = await started('work', ['4 days', '3 days', '1 s', '7 days']);
  await kit.advance('8 days');
  expect(calls).toHaveLength(3);
  expect(await jobs.get('j')).toMatchObject({
    status: 'failed',
    steps: [{ error: 'The step cannot be put off for more than 7 days in all. Busy.' }],
  });

  await jobs.retry('j');
  await kit.advance('8 days');
  expect((await jobs.get('j')).status).toBe('completed');
});

test('a pause that is no duration is a failed attempt that says so', async () => {
  const { jobs } = await started('work', [30]);

  expect((await jobs.get('j')).steps).toMatchObject([
    { attempts: 1, error: expect.stringContaining('"after" of RetryLater must be a duration with a unit') },
  ]);
});

test('a hook that is put off past the timeout fails then, with a dead letter, and is not called again', async () => {
  const { kit, jobs, calls } = await started('ask', ['5 days']);
  await kit.advance('1 day 2 min');

  expect((await jobs.get('j')).hooks).toMatchObject([
    { status: 'failed', error: expect.stringContaining('timed out') },
  ]);
  expect(kit.logs.filter(({ event }) => event === 'dead-letter')).toHaveLength(1);
  await kit.advance('5 days');
  expect(calls).toEqual([1]);
});

test('a hook that is put off still runs if the deadline has moved', async () => {
  const { kit, jobs } = await started('ask', ['2 days']);
  await jobs.setDeadline('j', { timeout: '3 days' });
  await kit.advance('49 hours');

  expect((await jobs.get('j')).hooks).toMatchObject([{ status: 'completed', attempts: 1 }]);
});
