import { describe, expect, test } from 'vitest';
import { erase, finishErasure, stillOpen } from '../../lib/choice/erasure/erase.ts';
import { pastChildren, presentChildren, waitsFor } from '../../lib/choice/erasure/family.ts';
import { isLeftOver } from '../../lib/choice/erasure/leftovers.ts';
import { jobsFor } from '../../lib/choice/outbox/jobs.ts';
import { childId, stepKey } from '../../lib/choice/state/keys.ts';
import { awaitChild, fail, succeed } from '../../lib/choice/state/step-run.ts';
import { ARMED, ask, childStep, FLOW, given, until } from './given.ts';

const NOW = ARMED + 60_000;
const failForGood = ({ run }) => fail(run, { error: 'No.' }, undefined, NOW);

function ended(options = {}) {
  const flow = given(ask(options));
  flow.send('cancel', ARMED + 1, { eventId: 'cancel' });
  flow.saves.length = 0;
  return flow;
}

describe('given a flow that has ended', () => {
  test('when it is erased, then one write leaves a tombstone, and a second erasure gets the same answer', () => {
    const flow = ended();
    const erased = { atMs: NOW, unswept: { bornAtMs: ARMED, children: [] } };
    expect([flow.run(erase, NOW), flow.run(erase, NOW + 1)]).toEqual([erased, erased]);
    expect(flow.record()).toEqual({ kind: 'flow', ...FLOW, version: 3, erased });
    expect(flow.saves).toEqual(['flow']);
  });

  test('when the last sweep ends, then only the time stays, and a repeat of it writes nothing', () => {
    const flow = ended();
    flow.run(erase, NOW);
    for (const atMs of [NOW + 1, NOW + 2]) flow.run(finishErasure, atMs);
    expect(flow.record().erased).toEqual({ atMs: NOW });
    expect(flow.saves).toHaveLength(2);
  });

  test("when the last sweep of its id's earlier use comes, then the flow stays", () => {
    const flow = ended();
    flow.run(finishErasure, NOW);
    expect(flow.saves).toEqual([]);
  });

  test('when it has been erased, then a start is told when the id is free', () => {
    const flow = ended();
    flow.run(erase, NOW);
    expect(flow.start(NOW + 1)).toEqual({ refused: 'conflict' });
    expect(flow.refusal).toMatchObject({ field: 'id', message: expect.stringContaining('from 1970-01-22') });
  });

  test.each([{}, { via: 'link', round: 1 }])(
    'when it has been erased, then the event %j is neither held nor stored',
    (options) => {
      const flow = ended({ holdEarly: '1 minute' });
      flow.run(erase, NOW);
      expect(flow.send('high', NOW + 1, options)).toMatchObject({ verdict: 'unmatched', reason: 'no-flow' });
      expect(flow.saves).toEqual(['flow']);
    },
  );
});

test('given a flow that waits or runs, when it is to be erased, then it is left as it is', () => {
  const flow = given();
  expect(flow.run(erase, NOW)).toBe('open');
  flow.send('high', ARMED + 1);
  expect(flow.run(erase, NOW)).toBe('open');
  expect(flow.record().erased).toBeUndefined();
});

test('given only events for an id, when it is erased, then it has a tombstone too', () => {
  const flow = given(ask(), { started: false });
  flow.send('high', ARMED);
  expect(flow.run(erase, NOW).unswept).toEqual({ bornAtMs: ARMED, children: [] });
});

test.each([
  ['flow', 'and this one is still open'],
  ['parent', 'its parent ask/a-1, which waits for it, is still open'],
  ['descendant', 'its descendant ask/a-1 is still open'],
])('given an open %s, then the refusal says which flow to end', (who, words) => {
  expect(stillOpen(who, FLOW)).toMatchObject({ code: 'conflict', message: expect.stringContaining(words) });
});

describe('given a branch of a plain step and two children', () => {
  const steps = ['one', childStep('first'), childStep('second')];

  function won(options = {}) {
    const flow = given(ask({ channels: [{ name: 'high', steps }], ...options }));
    expect(presentChildren(flow.record())).toEqual([]);
    flow.send('high', ARMED + 1);
    return flow;
  }

  test("when the first child's step fails before it records an id, then the tombstone names that child alone", () => {
    const flow = won();
    flow.work(NOW, {
      attempt: (place) => (place.index === 0 ? succeed(place.run, null) : failForGood(place)),
    });
    const id = childId(stepKey(flow.record(), 'first'));
    expect(flow.run(erase, NOW).unswept.children).toEqual([{ choice: 'child', id }]);
  });

  test('when the round has passed, then its children are those that it recorded', () => {
    const flow = won({ repeat: true });
    flow.work(NOW, {
      attempt: ({ index, run }) => succeed({ ...run, childId: index === 1 ? 'c-1' : undefined }, null),
    });
    expect(pastChildren(flow.itemsOf('round')[0])).toEqual([{ choice: 'child', id: 'c-1' }]);
  });

  test('when it waits at the first child, then it waits for no other flow', () => {
    const flow = won();
    flow.work(NOW, {
      attempt: ({ index, run }) => (index === 0 ? succeed(run, null) : awaitChild(run, 'c-1')),
    });
    const parents = [{ round: 1, index: 1 }, { round: 1, index: 2 }, { round: 2, index: 1 }, undefined];
    expect(parents.map((parent) => waitsFor(flow.record(), { parent }))).toEqual([true, false, false, false]);
  });

  test('when it has failed or is gone, then it waits for nothing', () => {
    const flow = won();
    flow.work(NOW, { attempt: failForGood });
    const child = { parent: { round: 1, index: 0 } };
    expect([waitsFor(flow.record(), child), waitsFor({}, child)]).toEqual([false, false]);
  });
});

describe('given a winner, a miss with its hook, and the hook of the arming', () => {
  function lived(attempt?) {
    const flow = given(ask({ onArmed: 'one', onMissed: 'two' }));
    flow.workOnHook(flow.job('hook'), ARMED, { attempt: failForGood });
    flow.send('cancel', ARMED + 1);
    flow.send('low', ARMED + 2);
    if (attempt) flow.workOnHook(jobsFor(flow.itemsOf('entry')[1])[0], ARMED + 3, { attempt });
    return flow;
  }
  const success = ({ run }) => succeed(run, null);
  const staying = (flow) =>
    [...flow.itemsOf('entry'), ...flow.itemsOf('hook')]
      .filter((item) => flow.run(() => isLeftOver(flow.record() ?? {}, item), NOW) === false)
      .map(({ event, hook }) => event?.channel ?? hook.cause);

  test('when a sweep finds the flow there, then all stay', () => {
    expect(staying(lived(success))).toEqual(['cancel', 'low', 'armed', 'missed']);
  });

  test('when retention removes the flow under an event that is still open, then that goes too', () => {
    const flow = given();
    until(flow.sending('low', ARMED + 1), ({ kind }) => kind === 'flow');
    flow.remove('flow');
    expect([flow.itemsOf('entry').length, staying(flow)]).toEqual([1, []]);
  });

  test('when the flow is erased, then none stays', () => {
    const flow = lived(failForGood);
    flow.run(erase, NOW);
    expect(staying(flow)).toEqual([]);
  });

  test.each([
    ['has not begun', undefined, ['low']],
    ['has failed', failForGood, ['low', 'missed']],
    ['has succeeded', success, []],
  ])(
    "when retention removes the flow and the miss's hook %s, then what it still needs stays",
    (_, attempt, kept) => {
      const flow = lived(attempt);
      flow.remove('flow');
      expect(staying(flow)).toEqual(kept);
    },
  );
});
