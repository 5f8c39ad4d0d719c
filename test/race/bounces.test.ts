import { describe, expect, test } from 'vitest';
import { recordBounce } from '../../lib/choice/branch/record-bounce.ts';
import { erase } from '../../lib/choice/erasure/erase.ts';
import { hookKey, stepKey } from '../../lib/choice/state/keys.ts';
import { DEFAULT_RETRIES, fail, succeed } from '../../lib/choice/state/step-run.ts';
import { ARMED, ask, FLOW, given } from './given.ts';

const NOW = ARMED + 10;
const WHY = { error: 'ann@example.com is unknown.', loggable: 'An address is unknown.' };

const bounce = (flow, source) =>
  flow.run(() => recordBounce({ ...WHY, source: { ...FLOW, round: 1, turn: 1, ...source } }), NOW);

function expectNothingFrom(flow, source) {
  const before = [flow.saves.length, flow.notices.length];
  bounce(flow, source);
  expect([flow.saves.length, flow.notices.length]).toEqual(before);
}

describe('given a hook that sends a mail', () => {
  function armed() {
    const flow = given(ask({ onArmed: 'one' }));
    const job = flow.job('hook');
    const source = { isHook: true, key: hookKey(job, job.hook) };
    return { flow, job, source, run: () => flow.itemsOf('hook')[0].run };
  }

  test('when the mail bounces twice after the hook has completed, then it fails once, and is no dead letter', () => {
    const { flow, job, source, run } = armed();
    flow.workOnHook(job, NOW);
    bounce(flow, source);
    expectNothingFrom(flow, source);
    expect(flow.notices).toEqual([
      { event: 'bounced', ...FLOW, round: 1, step: 'one', reason: WHY.loggable },
    ]);
    expect(flow.workOnHook(job, NOW)).toBe('done');
    expect(run()).toMatchObject({ status: 'failed', bounce: WHY });
  });

  test('when it bounces during the attempt, then the hook fails as that ends', () => {
    const { flow, job, source, run } = armed();
    const attempt = (claimed) => {
      bounce(flow, source);
      expect(run().status).toBe('running');
      return succeed(claimed.run, null);
    };
    expect([flow.workOnHook(job, NOW, { attempt }), run().status]).toEqual(['done', 'failed']);
  });

  test('when the bounce is of no attempt that runs or has completed, or the flow is erased, then nothing happens', () => {
    const { flow, job, source } = armed();
    expectNothingFrom(flow, source);
    flow.workOnHook(job, NOW, { attempt: ({ run }) => fail(run, WHY, DEFAULT_RETRIES, NOW) });
    expectNothingFrom(flow, source);
    flow.workOnHook(flow.hookJob(), NOW);
    expectNothingFrom(flow, source);
    flow.send('cancel', NOW);
    flow.run(erase, NOW);
    expectNothingFrom(flow, { ...source, turn: 2 });
  });
});

describe("given a branch's second step that sends a mail", () => {
  function won(options = {}) {
    const flow = given(ask(options));
    const source = { key: stepKey(flow.record(), 'two') };
    expectNothingFrom(flow, source);
    flow.send('high', ARMED + 1);
    expectNothingFrom(flow, source);
    flow.work(NOW);
    return { flow, source };
  }

  test.each([
    ['is still the present one', {}, (flow) => flow.round()],
    ['is in the history', { repeat: true }, (flow) => flow.itemsOf('round')[0].round],
  ])(
    'when it bounces and its round %s, then that step shows it, and stays completed',
    (_, options, roundOf) => {
      const { flow, source } = won(options);
      bounce(flow, source);
      expect(roundOf(flow).runs.map(({ status, bounce }) => [status, bounce])).toEqual([
        ['completed', undefined],
        ['completed', WHY],
      ]);
      expect(flow.notices).toMatchObject([{ event: 'bounced', step: 'two' }]);
    },
  );

  test('when it bounces in the present round, then the history is not read', () => {
    const { flow, source } = won();
    flow.calls.length = 0;
    bounce(flow, source);
    expect(flow.calls).toEqual(['load', 'save']);
  });

  test('when its round or its flow is gone, then nothing happens', () => {
    const { flow, source } = won({ repeat: true });
    flow.remove('round', '1');
    expectNothingFrom(flow, source);
    flow.remove('flow');
    expectNothingFrom(flow, source);
  });
});
