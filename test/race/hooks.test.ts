import { describe, expect, test } from 'vitest';
import { reviveHook } from '../../lib/choice/branch/advance-hook.ts';
import { erase } from '../../lib/choice/erasure/erase.ts';
import { jobsFor } from '../../lib/choice/outbox/jobs.ts';
import { REDELIVERY_TIME_MS } from '../../lib/choice/state/retention.ts';
import { DEFAULT_RETRIES, fail, succeed } from '../../lib/choice/state/step-run.ts';
import { ARMED, ask, DEADLINE, given } from './given.ts';

const NOW = ARMED + 10;
const dies = () => undefined;
const failForGood = ({ run }) => fail(run, { error: 'No.' }, undefined, NOW);
const failOnce = ({ run }) => fail(run, { error: 'No.' }, DEFAULT_RETRIES, NOW);
const runOf = (flow) => flow.itemsOf('hook')[0].run;
const hookJobs = (flow) => jobsFor(flow.record()).filter(({ kind }) => kind === 'hook');

/** Delivers the job, and gives what the hook ran for. Nothing if it did not run. */
function subjectOf(flow, job, atMs = NOW) {
  let found: unknown;
  const attempt = ({ run, subject }) => {
    found = subject;
    return succeed(run, null);
  };
  expect(flow.workOnHook(job, atMs, { attempt })).toBe('done');
  return found;
}

describe('given the hook of an arming', () => {
  function armed() {
    const flow = given(ask({ onArmed: 'one' }));
    return { flow, job: flow.job('hook') };
  }

  test.each([false, true])(
    'when its job comes twice, then it runs once (replies lost: %s)',
    (losesReplies) => {
      const { flow, job } = armed();
      flow.losesReplies = losesReplies;
      expect([subjectOf(flow, job), subjectOf(flow, job)]).toMatchObject([
        { round: { number: 1 } },
        undefined,
      ]);
      expect(runOf(flow)).toMatchObject({ status: 'completed', attempts: 1 });
      expect(flow.saves).toEqual(['hook', 'hook']);
    },
  );

  test('when the round is decided first, then it still runs', () => {
    const { flow, job } = armed();
    flow.send('high', ARMED + 1);
    expect(subjectOf(flow, job)).toMatchObject({ round: { status: 'running' } });
  });

  test('when it fails, then only the job for its next turn runs it', () => {
    const { flow, job } = armed();
    expect(flow.workOnHook(job, NOW, { attempt: failOnce })).toBe('done');
    expect(subjectOf(flow, job)).toBeUndefined();
    expect(subjectOf(flow, flow.hookJob())).toBeDefined();
  });

  test('when its process dies, then its message stays until the lease ends, and then counts that attempt', () => {
    const { flow, job } = armed();
    flow.workOnHook(job, NOW, { attempt: dies });
    expect([59_999, 60_000].map((ms) => flow.workOnHook(job, NOW + ms))).toEqual(['busy', 'done']);
    expect(runOf(flow)).toMatchObject({ status: 'pending', attempts: 1, failedAtMs: [NOW + 60_000] });
  });

  test('when it fails for good, then its message is a dead letter, and a redrive revives it', () => {
    const { flow, job } = armed();
    flow.losesReplies = true;
    expect(flow.workOnHook(job, NOW, { attempt: failForGood })).toBe('exhausted');
    flow.losesReplies = false;
    expect(flow.workOnHook(job, NOW, { isRedrive: true })).toBe('done');
    expect(flow.workOnHook(flow.hookJob(), NOW, { attempt: failForGood })).toBe('exhausted');
  });

  test('when an operator retries it, then it is revived only from the failure that they saw', () => {
    const { flow, job } = armed();
    flow.workOnHook(job, NOW, { attempt: failOnce });
    const [pending] = flow.itemsOf('hook');
    const retry = (seen, atMs) => {
      flow.run(() => reviveHook(seen, atMs), atMs);
      return flow.itemsOf('hook')[0];
    };
    expect(retry(pending, NOW + 9)).toBe(pending);

    const failLater = ({ run }) => fail(run, { error: 'No.' }, undefined, NOW + 5);
    flow.workOnHook(flow.hookJob(), NOW + 5, { attempt: failLater });
    const [seen] = flow.itemsOf('hook');
    expect(retry(seen, NOW + 5)).toBe(seen);
    expect(retry(seen, NOW + 6).run.status).toBe('pending');

    flow.workOnHook(flow.hookJob(), NOW + 5, { attempt: failLater });
    expect(retry(seen, NOW + 6).run.status).toBe('failed');
  });

  test.each([
    ['has failed again since their request', [NOW - 2, NOW - 1, NOW], 'failed'],
    ['failed at a time that was not recorded', undefined, 'pending'],
  ])('when an operator retries it and it %s, then that decides', (_, failedAtMs, status) => {
    const { flow, job } = armed();
    flow.workOnHook(job, NOW, { attempt: (claimed) => ({ ...failForGood(claimed), failedAtMs }) });
    flow.run(() => reviveHook(flow.itemsOf('hook')[0], NOW), NOW);
    expect(runOf(flow).status).toBe(status);
  });

  test('when an operator retries it after a sweep has removed it, then nothing is stored', () => {
    const { flow, job } = armed();
    flow.workOnHook(job, NOW, { attempt: failForGood });
    const erased = given();
    erased.run(() => reviveHook(flow.itemsOf('hook')[0], NOW + 1), NOW + 1);
    expect(erased.saves).toEqual([]);
  });

  test.each([
    [REDELIVERY_TIME_MS - 1, true],
    [REDELIVERY_TIME_MS, false],
  ])('when its job comes %d ms late, then that it runs is %s', (lateMs, runs) => {
    const { flow, job } = armed();
    expect(subjectOf(flow, job, ARMED + lateMs) !== undefined).toBe(runs);
  });

  test('when the flow is gone, or its id is used again, then it does not run', () => {
    const { flow, job } = armed();
    flow.remove('flow');
    expect(subjectOf(flow, job)).toBeUndefined();
    flow.start(NOW);
    expect(subjectOf(flow, job)).toBeUndefined();
    expect(subjectOf(flow, { ...job, hook: { ...job.hook, round: 2 } })).toBeUndefined();
    expect(flow.itemsOf('hook')).toEqual([]);
  });
});

describe('given the hook of a miss', () => {
  function missed() {
    const flow = given(ask({ onMissed: 'one' }));
    flow.send('cancel', ARMED + 1);
    flow.send('low', ARMED + 2, { eventId: 'miss' });
    return { flow, job: jobsFor(flow.itemsOf('entry')[1])[0] };
  }

  test('when its job comes, then it runs for the event and its round', () => {
    const { flow, job } = missed();
    expect(subjectOf(flow, job)).toMatchObject({
      missed: { event: { eventId: 'miss' } },
      round: { number: 1 },
    });
  });

  test("when another flow has taken the id, then it runs without that flow's round", () => {
    const { flow, job } = missed();
    flow.remove('flow');
    flow.start(NOW);
    expect(subjectOf(flow, job)).toMatchObject({ missed: { event: { eventId: 'miss' } }, round: undefined });
    expect(flow.itemsOf('hook')).toMatchObject([{ bornAtMs: ARMED }]);
  });

  test('when the flow is erased, then it does not run', () => {
    const { flow, job } = missed();
    flow.run(erase, NOW);
    expect(subjectOf(flow, job)).toBeUndefined();
  });

  test('when its event is gone, or another has taken its id, then it does not run', () => {
    const { flow, job } = missed();
    flow.remove('entry', 'miss');
    expect(subjectOf(flow, job)).toBeUndefined();
    flow.send('low', ARMED + 3, { eventId: 'miss' });
    expect(subjectOf(flow, job)).toBeUndefined();
  });

  test('when its event was held first, then its lateness counts from the end of the hold', () => {
    const flow = given(ask({ onMissed: 'one', holdEarly: '1 minute' }), { started: false });
    flow.send('low', ARMED, { eventId: 'miss' });
    flow.eventTimer('miss', ARMED + 60_000);
    expect(subjectOf(flow, jobsFor(flow.itemsOf('entry')[0])[0], ARMED + REDELIVERY_TIME_MS)).toBeDefined();
  });
});

describe('given two recipients', () => {
  const panel = (options) =>
    given(ask({ recipients: ['a', 'b'], channels: [{ name: 'high', quorum: 2, steps: [] }], ...options }));

  test('when their invitations run, then each is for its own recipient', () => {
    const flow = panel({ onInvited: 'one' });
    expect(hookJobs(flow).map((job) => subjectOf(flow, job).recipient.name)).toEqual(['a', 'b']);
    expect(flow.itemsOf('hook').map(({ recipient }) => recipient)).toEqual(['a', 'b']);
  });

  test('when one answers between two attempts of their invitation, then it is skipped', () => {
    const flow = panel({ onInvited: 'one' });
    flow.workOnHook(hookJobs(flow)[0], NOW, { attempt: failOnce });
    flow.send('high', NOW, { by: 'a' });
    expect(subjectOf(flow, flow.hookJob())).toBeUndefined();
    expect(runOf(flow)).toMatchObject({ status: 'completed', skipped: true });
  });

  test('when a reminder for each is due, then it runs no step itself, and starts one for who has not answered', () => {
    const flow = panel({ reminders: [{ after: '1 s', step: 'one', perRecipient: true }] });
    flow.send('high', NOW, { by: 'a' });
    expect(subjectOf(flow, flow.job('hook'), ARMED + 1000)).toBeUndefined();
    const jobs = jobsFor(flow.itemsOf('hook')[0]);
    expect(jobs.map((job) => subjectOf(flow, job, ARMED + 1000).recipient.name)).toEqual(['b']);
  });
});

describe('given two reminders', () => {
  const reminders = [
    { before: '10 s', step: 'one' },
    { after: '90 s', step: 'two' },
  ];

  test('when the deadline moves, then the one that counts back from it is void, and the other runs', () => {
    const flow = given(ask({ reminders }));
    const jobs = hookJobs(flow);
    flow.command({ action: 'deadline', wait: { timeoutMs: 200_000 } }, NOW);
    expect(jobs.map((job) => subjectOf(flow, job, job.dueAtMs) !== undefined)).toEqual([false, true]);
  });

  test('when one falls a minute past the deadline, and no timer has come, then it leaves no item', () => {
    const flow = given(ask({ reminders: [{ after: '160 s', step: 'one' }] }));
    expect([flow.workOnHook(flow.job('hook'), DEADLINE + 60_000), flow.saves]).toEqual(['done', []]);
  });

  test('when one is overdue, then each pause is as long as the time since the deadline, for one minute', () => {
    const flow = given(ask({ reminders }));
    const first = flow.job('hook');
    for (const _delivery of [1, 2]) expect(flow.workOnHook(first, DEADLINE + 15_000)).toBe('done');
    const looks = [];
    for (let job = flow.hookJob(); job; job = flow.hookJob()) {
      looks.push(job.dueAtMs - DEADLINE);
      flow.workOnHook(job, job.dueAtMs);
    }
    expect(looks).toEqual([30_000, 60_000]);
  });
});
