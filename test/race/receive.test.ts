import { describe, expect, test } from 'vitest';
import { inBatchOrder } from '../../lib/choice/race/priority.ts';
import { receive } from '../../lib/choice/race/receive.ts';
import { isShortPathOpen } from '../../lib/choice/race/short-path.ts';
import { Refusal } from '../../lib/input/refusal.ts';
import { ARMED, ask, DEADLINE, finish, firstCall, given, SCHEMA, until } from './given.ts';

describe('given a waiting round', () => {
  test('when two events come, then the first wins and the second is told why it lost', () => {
    const flow = given();
    expect(flow.send('low', ARMED + 1)).toMatchObject({ verdict: 'won', winner: 'low', reason: undefined });
    expect(flow.send('high', ARMED + 2)).toMatchObject({ verdict: 'lost', winner: 'low', reason: 'decided' });
  });

  test('when both have read it before either writes, then only one decision is saved', () => {
    const flow = given();
    const [high, low] = ['high', 'low'].map((channel) =>
      until(flow.sending(channel, ARMED + 1), ({ kind }) => kind === 'flow'),
    );
    expect([finish(low).verdict, finish(high).verdict]).toEqual(['won', 'lost']);
    expect(flow.saves.filter((kind) => kind === 'flow')).toHaveLength(1);
  });

  test('when an id comes again, then it gets its verdict and nothing is saved', () => {
    const flow = given();
    flow.send('high', ARMED + 1, { eventId: 'a' });
    flow.saves.length = 0;
    expect(flow.send('high', DEADLINE + 1, { eventId: 'a' })).toMatchObject({
      verdict: 'won',
      duplicate: true,
    });
    expect(flow.send('low', ARMED + 2, { eventId: 'a' })).toEqual({ refused: 'invalid' });
    expect(flow.saves).toEqual([]);
  });

  test('when a payload is refused, then nothing is saved, but a repeat still gets its verdict', () => {
    const flow = given();
    const refusal = new Refusal('invalid', 'No.');
    expect(flow.send('high', ARMED + 1, { refusal })).toEqual({ refused: 'invalid' });
    expect(flow.saves).toEqual([]);
    flow.send('high', ARMED + 1);
    flow.send('low', ARMED + 2, { eventId: 'b' });
    expect(flow.send('low', ARMED + 3, { eventId: 'b', refusal })).toMatchObject({
      verdict: 'lost',
      duplicate: true,
    });
  });

  test('when an event is older than the flow, then it is unmatched and the short path closes', () => {
    const flow = given();
    expect(isShortPathOpen(flow.record())).toBe(true);
    expect(flow.send('high', ARMED - 1001)).toMatchObject({ verdict: 'unmatched', reason: 'no-flow' });
    expect(isShortPathOpen(flow.record())).toBe(false);
  });

  test('when a batch has a late high event and a timely low one, then the timely one goes first', () => {
    const events = [
      { channel: 'high', receivedAtMs: DEADLINE },
      { channel: 'low', receivedAtMs: ARMED + 1 },
      { channel: 'high', receivedAtMs: ARMED + 2 },
    ];
    expect(inBatchOrder(events, given().round(), ask())).toEqual([events[2], events[1], events[0]]);
  });
});

describe('given nothing but the deployed plan', () => {
  const firstMove = (choice, event = {}) => {
    const arrival = {
      event: { channel: 'low', via: 'api', receivedAtMs: ARMED, ...event },
      catalog: new Map([['ask', choice]]),
    };
    return firstCall(receive(arrival), { choice: 'ask', id: 'a-1' }, ARMED);
  };

  test.each(['api', 'link', 'queue', 'webhook', 'step'])(
    'when a plain choice is answered by %s, then the first move is the winning write',
    (via) => {
      expect(firstMove(ask(), { via })).toMatchObject({
        kind: 'win-at-once',
        win: { event: { channel: 'low' } },
      });
    },
  );

  test.each([
    [{ repeat: true }, {}],
    [{ recipients: ['a'] }, {}],
    [{ tieWindow: '1 s' }, {}],
    [{}, { via: 'queue', firstReceivedAtMs: ARMED - 5000 }],
    [{}, { channel: 'cancel' }],
  ])('when the choice has %j and the event %j, then the record is read first', (options, event) => {
    expect(firstMove(ask(options), event)).toMatchObject({ kind: 'load', key: { kind: 'flow' } });
  });
});

describe('given no flow', () => {
  test.each([
    ['api', []],
    ['queue', ['flow', 'entry']],
  ])('when an event comes by %s, then it is unmatched and saves %j', (via, saves) => {
    const flow = given(ask(), { started: false });
    expect(flow.send('high', ARMED, { via })).toMatchObject({
      verdict: 'unmatched',
      reason: 'no-flow',
      round: null,
    });
    expect(flow.saves).toEqual(saves);
  });
});

describe('given a candidate in its tie window', () => {
  const withCandidate = () => {
    const flow = given(ask({ tieWindow: '1 s' }));
    return [flow, until(flow.sending('low', DEADLINE - 500), (save) => save === 'asleep')];
  };

  test('when a higher channel comes, then it wins', () => {
    const [flow, low] = withCandidate();
    expect(flow.send('high', DEADLINE - 1).verdict).toBe('won');
    expect(finish(low)).toMatchObject({ verdict: 'lost', winner: 'high' });
  });

  test.each([
    ['high', DEADLINE],
    ['cancel', DEADLINE - 1],
    ['timeout', DEADLINE - 1],
  ])('when %s comes at %i, then it loses', (channel, atMs) => {
    const [flow, low] = withCandidate();
    expect(flow.send(channel, atMs)).toMatchObject({ verdict: 'lost', winner: 'low' });
    expect(finish(low).verdict).toBe('won');
  });

  test('when its sender dies, then its timer lets it win past the deadline', () => {
    const [flow] = withCandidate();
    flow.timer(DEADLINE + 6000, 'empty');
    expect(flow.round().decision.channel).toBe('low');
  });
});

describe('given a repeating flow in round 2', () => {
  const inRound2 = (next = ask({ repeat: true })) => {
    const flow = given(ask({ repeat: true }));
    flow.send('low', ARMED + 10_000, { eventId: 'first' });
    flow.deployed = next;
    flow.work(ARMED + 20_000);
    return flow;
  };
  const handledAtMs = ARMED + 30_000;

  test("when round 1's winner comes again, then it has won round 1", () => {
    expect(inRound2().send('low', handledAtMs, { eventId: 'first' })).toMatchObject({
      verdict: 'won',
      round: 1,
      duplicate: true,
    });
  });

  test('when an event from round 1 is handled, or redriven, then it does not count', () => {
    const flow = inRound2();
    const earlier = { verdict: 'unmatched', reason: 'earlier-round' };
    expect(flow.send('high', ARMED + 5000, { handledAtMs })).toMatchObject(earlier);
    expect(flow.send('high', handledAtMs, { firstReceivedAtMs: ARMED + 5000 })).toMatchObject(earlier);
    expect(flow.round().status).toBe('waiting');
  });

  test('when a late event claims an earlier first time, then it still cannot win', () => {
    const flow = inRound2();
    expect(flow.send('high', flow.round().deadlineMs, { firstReceivedAtMs: handledAtMs })).toMatchObject({
      verdict: 'expired',
    });
  });

  test('when a skip from round 1 is handled, then it has lost round 1', () => {
    const flow = inRound2();
    expect(flow.send('timeout', ARMED + 5000, { handledAtMs })).toMatchObject({ verdict: 'lost', round: 1 });
    expect(flow.round().status).toBe('waiting');
  });

  test.each([
    ['still repeats', ask({ repeat: true })],
    ['no longer repeats', ask()],
  ])('when a cancel from round 1 is handled and the choice %s, then the flow ends', (_, next) => {
    const flow = inRound2(next);
    expect(flow.send('cancel', ARMED + 15_000, { handledAtMs })).toMatchObject({ verdict: 'won', round: 2 });
    expect(flow.round().outcome).toBe('cancelled');
  });

  test('when a cancel from before an operator armed it again is handled, then the flow waits on', () => {
    const flow = inRound2();
    flow.send('timeout', ARMED + 25_000);
    flow.command({ action: 'rearm', wait: {} }, ARMED + 26_000);
    expect(flow.send('cancel', ARMED + 15_000, { handledAtMs })).toMatchObject({
      verdict: 'expired',
      round: 2,
    });
    expect(flow.round()).toMatchObject({ number: 3, status: 'waiting' });
  });
});

describe('given a round whose channel had a schema', () => {
  const payload = SCHEMA;
  const armed = (channels) => {
    const flow = given(ask({ channels: [{ name: 'old', payload, steps: ['one'] }], onMissed: 'note' }));
    flow.deployed = channels && ask({ channels });
    return flow;
  };

  test.each([
    ['is renamed', [{ name: 'new', payload, steps: [] }]],
    ['loses its schema', [{ name: 'old', steps: [] }]],
    ['leaves with its choice', undefined],
  ])(
    'when the channel %s, then an event is put off, and the timeout names the channel too',
    (_, channels) => {
      const flow = armed(channels);
      expect(flow.send('old', ARMED + 1)).toEqual({ refused: 'put-off' });
      expect(flow.saves).toEqual([]);
      flow.timer(DEADLINE + 5000, 'empty');
      expect(flow.notices).toMatchObject(Array(2).fill({ event: 'definition-gone', channel: 'old' }));
    },
  );

  test.each(['old', 'new'])(
    'when it is renamed with formerly, then "%s" wins under the armed name',
    (name) => {
      const flow = armed([{ name: 'new', formerly: ['old'], payload, steps: [] }]);
      expect(flow.send(name, ARMED + 1)).toMatchObject({ verdict: 'won', winner: 'old' });
    },
  );

  test('when a sender uses a former name that is no longer deployed, then the event is put off', () => {
    const flow = given(ask({ channels: [{ name: 'new', formerly: ['old'], payload, steps: [] }] }));
    flow.deployed = ask({ channels: [{ name: 'new', payload, steps: [] }] });
    expect(flow.send('old', ARMED + 1)).toEqual({ refused: 'put-off' });
  });

  test('when a late event finds the schema gone, then it is not left where a moved deadline could let it win', () => {
    const flow = armed(undefined);
    expect(flow.send('old', DEADLINE)).toEqual({ refused: 'put-off' });
    expect(flow.saves).toEqual([]);
  });

  test('when its choice is gone, then a cancel still wins, and an event is told that it lost', () => {
    const flow = armed(undefined);
    expect(flow.send('cancel', ARMED + 1).verdict).toBe('won');
    expect(flow.send('old', ARMED + 2)).toMatchObject({ verdict: 'lost', winner: 'cancel' });
  });

  test.each([
    ['api', { refused: 'unknown' }],
    ['queue', { verdict: 'unmatched', reason: 'no-channel' }],
  ])(
    'when an event comes by %s on a channel that is newer than the round, then it gets %j',
    (via, answer) => {
      expect(armed([{ name: 'new', steps: [] }]).send('new', ARMED + 1, { via })).toMatchObject(answer);
    },
  );
});
