import { describe, expect, test } from 'vitest';
import { advanceHook } from '../../lib/choice/branch/advance-hook.ts';
import { jobsFor } from '../../lib/choice/outbox/jobs.ts';
import { fail, postpone } from '../../lib/choice/state/step-run.ts';
import { ARMED, ask, DEADLINE, given, until } from './given.ts';

const NOW = ARMED + 10;
const DAY = 86_400_000;
const LAST_LOOK = DEADLINE + 60_000;

const by = (pauseMs) => ({ attempt: ({ run }) => postpone(run, 'The quota is used up.', pauseMs, NOW) });
const timeOut = (flow) => flow.timer(DEADLINE + 5000, 'empty');
const runOf = (flow) => flow.itemsOf('hook')[0].run;

function postponed(options, pauseMs, before = (_flow) => {}) {
  const flow = given(ask(options));
  const job = flow.job('hook');
  before(flow);
  flow.workOnHook(job, NOW, by(pauseMs));
  return flow;
}

function next(flow) {
  const job = flow.hookJob();
  return flow.workOnHook(job, job.dueAtMs);
}

describe('given the hook of an arming', () => {
  const options = { onArmed: 'one', tieWindow: '1 s' };

  test('when it is put off past the deadline, then it fails a minute after that, with its reason', () => {
    const flow = postponed(options, DAY);
    expect([flow.hookJob().dueAtMs, next(flow)]).toEqual([LAST_LOOK, 'exhausted']);
    expect(runOf(flow)).toMatchObject({ attempts: 2, error: expect.stringMatching(/timed out .* quota/) });
  });

  test('when it is put off after the decision, or has merely failed, then its pause is whole', () => {
    expect(postponed(options, DAY, (flow) => flow.send('high', NOW)).hookJob().dueAtMs).toBe(NOW + DAY);
    const flow = given(ask(options));
    const attempt = ({ run }) => fail(run, { error: 'No.' }, { attempts: 2, backoffMs: 600_000 }, NOW);
    flow.workOnHook(flow.job('hook'), NOW, { attempt });
    expect([flow.hookJob().dueAtMs, next(flow)]).toEqual([NOW + 600_000, 'done']);
  });

  test('when it is put off as its flow is removed, then its pause is whole', () => {
    const flow = given(ask(options));
    flow.workOnHook(flow.job('hook'), NOW, by(1000));
    const job = flow.hookJob();
    const lease = { token: 't', untilMs: NOW + 60_000 };
    const was = flow.run(() => advanceHook({ job, lease }), job.dueAtMs).attempt.run;
    flow.remove('flow');
    flow.run(
      () => advanceHook({ job, lease, ended: { was, is: by(DAY).attempt({ run: was }) } }),
      job.dueAtMs,
    );
    expect(flow.hookJob().dueAtMs).toBe(NOW + DAY);
  });

  test.each([
    ['still waits', 99_000, () => {}, 'completed'],
    ['is won', DAY, (flow) => flow.send('high', NOW), 'completed'],
    [
      'has a candidate',
      DAY,
      (flow) => until(flow.sending('low', NOW), (stop) => stop === 'asleep'),
      'completed',
    ],
    ['is gone', DAY, (flow) => flow.remove('flow'), 'completed'],
    ['is closing', 1000, (flow) => flow.send('high', DEADLINE), 'failed'],
    ['has timed out', 1000, timeOut, 'failed'],
  ])('when it is due again and its round %s, then that decides its end', (_, pauseMs, change, status) => {
    const flow = postponed(options, pauseMs);
    change(flow);
    next(flow);
    expect(runOf(flow).status).toBe(status);
  });
});

test.each([
  ['a', 'failed'],
  ['b', 'completed'],
])(
  "given b's invitation that is put off, when %s answers and the round times out, then it is %s",
  (name, status) => {
    const channels = [{ name: 'high', quorum: 2, steps: [] }];
    const flow = postponed({ recipients: ['a', 'c', 'b'], onInvited: 'one', channels }, DAY);
    flow.send('high', NOW, { by: name });
    timeOut(flow);
    next(flow);
    expect(runOf(flow).status).toBe(status);
  },
);

test('given the hook of a miss, when it is put off past the timeout, then it still runs', () => {
  const flow = given(ask({ onMissed: 'one' }));
  flow.send('high', DEADLINE);
  flow.workOnHook(jobsFor(flow.itemsOf('entry')[0])[0], NOW, by(DAY));
  timeOut(flow);
  expect([flow.hookJob().dueAtMs, next(flow), runOf(flow).status]).toEqual([NOW + DAY, 'done', 'completed']);
});

test('given an invitation that keeps failing, when the round times out, then it has failed and is not just skipped', () => {
  const flow = given(ask({ recipients: ['a'], onInvited: 'one' }));
  const attempt = ({ run }) => fail(run, { error: 'SES is down.' }, { attempts: 9, backoffMs: 600_000 }, NOW);
  flow.workOnHook(flow.job('hook'), NOW, { attempt });
  timeOut(flow);

  expect(next(flow)).toBe('exhausted');
  expect(runOf(flow)).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/timed out .* SES is down/),
  });
});
