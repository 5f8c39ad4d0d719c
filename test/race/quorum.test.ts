import { describe, expect, test } from 'vitest';
import { ARMED, ask, DEADLINE, finish, given, until } from './given.ts';

const NOW = ARMED + 1;
const vote = (quorums = {}, options = {}) =>
  ask({
    recipients: ['A', 'b', 'c'],
    channels: [
      { name: 'no', quorum: quorums.no, steps: [] },
      { name: 'yes', quorum: quorums.yes, steps: [] },
      { name: 'withdraw', recipientsOnly: false, steps: [] },
    ],
    ...options,
  });
const verdicts = (flow, ...answers) =>
  answers.map(([by, channel]) => flow.send(channel, NOW, { by }).verdict);
const invite = (flow, recipient, replaces) => flow.command({ action: 'invite', recipient, replaces }, NOW);

describe('given three recipients', () => {
  test.each([
    [
      'the first to answer',
      {},
      [
        ['a', 'yes'],
        ['b', 'yes'],
      ],
      ['won', 'lost'],
    ],
    [
      'two of three',
      { yes: 2 },
      [
        ['a', 'yes'],
        ['b', 'yes'],
        ['c', 'yes'],
      ],
      ['counted', 'won', 'lost'],
    ],
    [
      'a veto',
      { yes: 'all' },
      [
        ['a', 'yes'],
        ['b', 'yes'],
        ['c', 'no'],
      ],
      ['counted', 'counted', 'won'],
    ],
    [
      'all declining',
      { no: 'all' },
      [
        ['a', 'no'],
        ['b', 'no'],
        ['c', 'no'],
      ],
      ['counted', 'counted', 'won'],
    ],
    [
      'a majority either way',
      { yes: 2, no: 2 },
      [
        ['a', 'no'],
        ['b', 'yes'],
        ['c', 'no'],
      ],
      ['counted', 'counted', 'won'],
    ],
  ])(
    'when the rule is %s, then the response that completes a quorum wins',
    (_, quorums, answers, expected) => {
      expect(verdicts(given(vote(quorums)), ...answers)).toEqual(expected);
    },
  );

  test('when one answers twice at once, under two spellings, then they count once', () => {
    const flow = given(vote({ yes: 2 }));
    const both = ['a', 'A'].map((by) =>
      until(flow.sending('yes', NOW, { by }), ({ kind }) => kind === 'flow'),
    );
    expect(both.map(finish)).toMatchObject([
      { verdict: 'counted' },
      { verdict: 'lost', reason: 'already-answered', winner: null },
    ]);
    expect(flow.round().status).toBe('waiting');
  });

  test('when a counted response comes again after the decision, then it is still counted', () => {
    const flow = given(vote({ yes: 2 }));
    flow.send('yes', NOW, { by: 'a', eventId: 'first' });
    flow.send('no', NOW, { by: 'b' });
    expect(flow.send('yes', NOW, { by: 'a', eventId: 'first' })).toMatchObject({
      verdict: 'counted',
      duplicate: true,
    });
  });

  test.each(['d', undefined])(
    'when %s answers, then that counts only on a channel that is open to all',
    (by) => {
      const flow = given(vote());
      expect(flow.send('yes', NOW, { by })).toMatchObject({ verdict: 'unmatched', reason: 'not-invited' });
      expect(flow.send('withdraw', NOW, { by }).verdict).toBe('won');
    },
  );

  test('when no channel gets its quorum, then the timeout wins and the responses stay', () => {
    const flow = given(vote({ yes: 'all' }));
    flow.send('yes', NOW, { by: 'a' });
    flow.timer(DEADLINE + 5000, 'empty');
    expect(flow.round()).toMatchObject({ outcome: 'timeout', panel: { responses: [{ seat: 1 }] } });
  });

  test('when one outranks their own candidate in a tie window, then they still have one response', () => {
    const flow = given(vote({}, { tieWindow: '1 s' }));
    const low = until(flow.sending('yes', NOW, { by: 'a' }), (save) => save === 'asleep');
    expect(flow.send('no', NOW, { by: 'a' }).verdict).toBe('won');
    expect(finish(low)).toMatchObject({ verdict: 'lost', reason: 'already-answered' });
    expect(flow.round().panel.responses).toHaveLength(1);
  });
});

describe('given an invitation', () => {
  test("when it adds a name, then 'all' follows the list and a number does not", () => {
    const flow = given(vote({ yes: 'all', no: 3 }));
    invite(flow, 'd');
    expect(verdicts(flow, ['a', 'yes'], ['b', 'yes'], ['c', 'yes'], ['d', 'yes'])).toEqual([
      'counted',
      'counted',
      'counted',
      'won',
    ]);
    const other = given(vote({ no: 3 }));
    invite(other, 'd');
    expect(verdicts(other, ['a', 'no'], ['b', 'no'], ['d', 'no']).at(-1)).toBe('won');
  });

  test('when it names someone present, then the list is as it was', () => {
    const flow = given(vote());
    const { panel } = flow.round();
    expect(invite(flow, 'a').did.seat).toBeUndefined();
    expect(flow.round().panel).toBe(panel);
  });

  test('when it replaces a name with itself, then an answer by the old link that is on its way does not count', () => {
    const flow = given(vote());
    const slow = until(
      flow.sending('yes', NOW, { seat: 2, via: 'link', round: 1 }),
      ({ kind }) => kind === 'flow',
    );
    const { seat } = invite(flow, 'b', 'b').did;
    expect(finish(slow)).toMatchObject({ verdict: 'unmatched', reason: 'not-invited' });
    expect(flow.send('yes', NOW, { seat, via: 'link', round: 1 }).verdict).toBe('won');
  });

  test.each([
    ['one who has answered', 'd', 'a'],
    ['a stranger', 'd', 'e'],
    ['one recipient with another', 'b', 'c'],
  ])('when it replaces %s, then it is refused', (_, recipient, replaces) => {
    const flow = given(vote({ yes: 2 }));
    flow.send('yes', NOW, { by: 'a' });
    expect(invite(flow, recipient, replaces)).toEqual({ refused: 'conflict' });
  });
});

test.each([
  ['nobody', { recipients: () => [] }, {}],
  ['a name twice', { recipients: () => ['a', ' A '] }, {}],
  ['a blank name', { recipients: () => ['a', ' '] }, {}],
  ['101 names', { recipients: () => Array.from({ length: 101 }, (_, index) => `r${index}`) }, {}],
  ['a function that throws', { recipients: ({ input }) => input.missing.names }, {}],
  ['too few for the quorum', {}, { yes: () => 4 }],
  ['a quorum of none', {}, { yes: () => 0 }],
])('given %s, when the flow starts, then it is refused and nothing is saved', (_, options, quorums) => {
  const flow = given(vote(quorums, options), { started: false });
  expect([flow.start(), flow.saves]).toEqual([{ refused: 'invalid' }, []]);
});
