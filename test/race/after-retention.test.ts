import { expect, test } from 'vitest';
import { afterChild } from '../../lib/choice/branch/children.ts';
import { blankFlow } from '../../lib/choice/state/flow.ts';
import { belongsTo } from '../../lib/choice/state/items.ts';
import { ARMED, given } from './given.ts';

test('a step whose child has been removed fails, and does not wait for ever', () => {
  const run = { status: 'waiting', attempts: 1, childId: 'c-1' };

  expect(afterChild(run, blankFlow({ choice: 'ask', id: 'c-1' }), ARMED)).toMatchObject({
    status: 'failed',
    error: 'The child flow ask/c-1 no longer exists.',
  });
});

test("an item belongs to the use of the id that stored it, and not to the next one's record", () => {
  const [first, next] = [ARMED, ARMED + 1].map((atMs) => {
    const flow = given(undefined, { started: false });
    flow.start(atMs);
    return flow.record();
  });
  const entry = { kind: 'entry', bornAtMs: ARMED };

  expect([first, next].map((record) => belongsTo(record, entry))).toEqual([true, false]);
});
