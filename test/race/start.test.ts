import { describe, expect, test } from 'vitest';
import { Refusal } from '../../lib/input/refusal.ts';
import { ARMED, ask, given } from './given.ts';

const INVALID = new Refusal('invalid', 'The input is wrong.');

describe('given a new id', () => {
  test('when it is started, then one write does it, with no read', () => {
    const flow = given(ask(), { started: false });
    expect(flow.start().created).toBe(true);
    expect(flow.calls).toEqual(['save']);
  });

  test("when the write's reply is lost, then the start knows the flow as its own", () => {
    const flow = given(ask(), { started: false });
    flow.losesReplies = true;
    expect(flow.start().created).toBe(true);
  });

  test('when its input is refused, then nothing is saved', () => {
    const flow = given(ask(), { started: false });
    expect(flow.start(ARMED, { arming: INVALID })).toEqual({ refused: 'invalid' });
    expect(flow.saves).toEqual([]);
  });

  test('when it is started with a timeout of its own, then the next round inherits that', () => {
    const flow = given(ask({ repeat: true }), { started: false });
    expect(flow.start(ARMED, { wait: { timeoutMs: 7000 } }).flow.round.deadlineMs).toBe(ARMED + 7000);
    flow.send('low', ARMED + 1);
    flow.work(ARMED + 2);
    expect(flow.round()).toMatchObject({ number: 2, deadlineMs: ARMED + 7002 });
  });
});

describe('given a flow that has started', () => {
  const again = (flow, options) => flow.start(ARMED + 5, { secret: 'other', ...options });

  test.each([
    ['the same start', {}],
    ['the same start, which would be refused today,', { arming: INVALID }],
    ['a start that needs only the same input', { fingerprint: 'g', inputAloneRepeats: true }],
  ])('when %s comes, then it is a repeat', (_, options) => {
    const flow = given();
    expect(again(flow, options)).toEqual({ flow: flow.record(), created: false });
    expect(flow.saves).toEqual([]);
  });

  test.each([
    ['another timeout', {}],
    ['another input', { input: { other: true }, inputAloneRepeats: true }],
  ])('when a start comes with %s, then it is a conflict', (_, options) => {
    const flow = given();
    expect(again(flow, { fingerprint: 'g', ...options })).toEqual({ refused: 'conflict' });
    expect(flow.refusal).toMatchObject({ field: 'id', message: expect.stringContaining('"a-1" exists') });
  });

  test('when another start comes with a wrong input, then it is told about the input', () => {
    const options = { fingerprint: 'g', arming: INVALID, inputAloneRepeats: true };
    expect(again(given(), options)).toEqual({ refused: 'invalid' });
  });
});
