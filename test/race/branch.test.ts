import { describe, expect, test } from 'vitest';
import { effectsOf } from '../../lib/choice/outbox/effects.ts';
import { fail, succeed } from '../../lib/choice/state/step-run.ts';
import { ARMED, ask, given } from './given.ts';

function won(choice = ask()) {
  const flow = given(choice);
  flow.send('high', ARMED + 1);
  flow.saves.length = 0;
  return flow;
}

describe('given a branch of two steps', () => {
  test('when there is time, then one write records the first and claims the second, and starts no job', () => {
    const flow = won();
    const records = [];
    flow.work(ARMED + 2, {
      attempt({ run }) {
        records.push(flow.record());
        return succeed(run, null);
      },
    });
    expect(flow.saves).toHaveLength(3);
    expect(effectsOf(...records)).toEqual({ started: [], dropped: [], notices: [] });
    expect(flow.round().outcome).toBe('high');
  });

  test('when there is no time, then the second step gets a job of its own', () => {
    const flow = won();
    flow.work(ARMED + 2, { hasTime: false });
    expect(flow.job('step')).toMatchObject({ index: 1, turn: 1 });
    expect(flow.round().runs).toHaveLength(1);
  });

  test("when the process dies in the second, then the first one's message stays, and later counts that attempt", () => {
    const flow = won();
    const job = flow.job('step');
    flow.work(ARMED + 2, { attempt: ({ index, run }) => index === 0 && succeed(run, null) });
    expect(flow.work(ARMED + 3, { job })).toBe('busy');
    expect(flow.work(ARMED + 70_000, { job })).toBe('done');
    expect(flow.round().runs[1]).toMatchObject({
      status: 'pending',
      attempts: 1,
      failedAtMs: [ARMED + 70_000],
    });
    flow.work(ARMED + 71_000);
    expect(flow.round().runs[1]).toMatchObject({
      status: 'completed',
      attempts: 2,
      failedAtMs: [ARMED + 70_000],
    });
  });

  test('when the first fails for good, then a retry takes the branch up there', () => {
    const flow = won();
    flow.work(ARMED + 2, { attempt: ({ run }) => fail(run, { error: 'No.' }, undefined, ARMED + 2) });
    expect(flow.round().status).toBe('failed');
    flow.command({ action: 'retry' }, ARMED + 3);
    expect(flow.job('step')).toMatchObject({ index: 0, turn: 2 });
  });
});

describe('given a repeating flow', () => {
  test('when a held event decides the next round, then its steps wait for a job of their own', () => {
    const flow = won(ask({ repeat: true, holdEarly: '1 minute' }));
    flow.send('low', ARMED + 2);
    flow.work(ARMED + 3);
    expect(flow.round()).toMatchObject({ number: 2, status: 'running', runs: [] });
  });

  test('when its choice is gone as the branch ends, then the step is kept, and a retry arms the next round', () => {
    const choice = ask({ repeat: true });
    const flow = won(choice);
    flow.deployed = undefined;
    flow.work(ARMED + 2, { attempt: ({ run }) => succeed(run, 'kept', 'early') });
    expect(flow.round()).toMatchObject({ status: 'failed', runs: [{ output: 'kept' }] });
    expect(flow.notices).toMatchObject([{ event: 'definition-gone' }]);

    flow.deployed = choice;
    flow.command({ action: 'retry' }, ARMED + 3);
    expect(flow.work(ARMED + 4, { attempt: () => undefined })).toBe('done');
    expect(flow.record()).toMatchObject({
      previousOutcome: 'early',
      round: { number: 2, status: 'waiting' },
    });
  });
});
