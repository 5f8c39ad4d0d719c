import { describe, expect, test } from 'vitest';
import { DEFAULT_RETRIES, fail, succeed } from '../../lib/choice/state/step-run.ts';
import { ARMED, ask, given } from './given.ts';

const NOW = ARMED + 10;
const LEASE_END = NOW + 60_000;
const dies = () => undefined;
const failOnce = ({ run }) => fail(run, { error: 'No.' }, DEFAULT_RETRIES, NOW);

function won(options = {}) {
  const flow = given(ask(options));
  flow.send('high', ARMED + 1);
  return { flow, job: flow.job('step') };
}

function expectNothingFrom(flow, job, atMs = NOW) {
  const before = flow.record();
  expect(flow.work(atMs, { job, attempt: dies })).toBe('done');
  expect(flow.record()).toBe(before);
}

describe("given the job of a branch's first step, it does nothing", () => {
  test('when the flow is gone, or its id is used again', () => {
    const { flow, job } = won();
    flow.remove('flow');
    expectNothingFrom(flow, job);
    flow.start(NOW);
    expectNothingFrom(flow, job);
  });

  test('when the branch has completed', () => {
    const { flow, job } = won();
    flow.work(NOW);
    expectNothingFrom(flow, job);
  });

  test('when a later round runs the same branch', () => {
    const { flow, job } = won({ repeat: true });
    flow.work(NOW);
    flow.send('high', NOW + 1);
    expectNothingFrom(flow, job);
  });

  test('when the second step waits for its own job', () => {
    const { flow, job } = won();
    flow.work(NOW, { hasTime: false });
    expectNothingFrom(flow, job);
  });

  test('when the step waits for its second attempt, or is in it', () => {
    const { flow, job } = won();
    flow.work(NOW, { attempt: failOnce });
    expect(flow.round().runs).toMatchObject([{ status: 'pending', attempts: 1 }]);
    expectNothingFrom(flow, job);
    flow.work(NOW, { attempt: dies });
    expectNothingFrom(flow, job, LEASE_END);
  });
});

test('given a branch with no step left, when the job that completed it comes again, then it does nothing', () => {
  const { flow, job } = won();
  flow.work(NOW);
  expectNothingFrom(flow, { ...job, index: 2 });
});

describe('given a step that is claimed', () => {
  test('when its job comes again, then the message stays until the lease ends', () => {
    const { flow, job } = won();
    flow.work(NOW, { attempt: dies });
    expect([LEASE_END - 1, LEASE_END].map((atMs) => flow.work(atMs, { job }))).toEqual(['busy', 'done']);
  });

  test('when every reply is lost, then each step still runs once', () => {
    const { flow } = won();
    flow.losesReplies = true;
    flow.work(NOW);
    expect(flow.round().runs).toMatchObject(Array(2).fill({ status: 'completed', attempts: 1 }));
  });

  test.each([
    ['counted as lost', () => {}, { status: 'pending', attempts: 1 }],
    [
      'followed by another',
      (flow) => flow.work(LEASE_END, { attempt: dies }),
      { status: 'running', attempts: 2 },
    ],
  ])('when its attempt ends after it was %s, then that end is not recorded', (_, goOn, run) => {
    const { flow, job } = won();
    const attempt = (place) => {
      flow.work(LEASE_END, { job });
      goOn(flow);
      return succeed(place.run, 'stale');
    };
    expect(flow.work(NOW, { attempt })).toBe('done');
    expect(flow.round().runs).toMatchObject([run]);
  });
});

describe('given a repeating flow whose next round cannot be armed', () => {
  const refusing = ask({ repeat: true, recipients: () => [] });

  test.each([
    ['is refused', refusing, /recipient/],
    ['has no choice', undefined, /no longer deployed/],
  ])('when it %s, then the flow fails with the reason, and stays so until a retry', (_, deployed, reason) => {
    const { flow, job } = won({ repeat: true });
    flow.deployed = deployed;
    flow.work(NOW);
    expect(flow.round()).toMatchObject({
      number: 1,
      status: 'failed',
      unarmed: expect.stringMatching(reason),
    });
    expect(flow.itemsOf('round')).toEqual([]);

    flow.deployed = ask({ repeat: true });
    expectNothingFrom(flow, { ...job, index: 2 });
  });
});
