import { describe, expect, test } from 'vitest';
import { couldCount, unknownChannel } from '../../lib/choice/race/screen.ts';
import { Refusal } from '../../lib/input/refusal.ts';
import { ARMED, ask, given, SCHEMA } from './given.ts';

const NOW = ARMED + 10;
const said = (field, words) => ({ field, message: expect.stringContaining(words) });

describe('given a flow in round 2', () => {
  function secondRound() {
    const flow = given(ask({ repeat: true }));
    flow.send('low', ARMED + 1);
    flow.work(NOW);
    return flow;
  }

  test('when a caller names round 1, then that is refused', () => {
    const flow = secondRound();
    expect(flow.send('high', NOW, { via: 'api', round: 1 })).toEqual({ refused: 'conflict' });
    expect(flow.refusal).toMatchObject(said('round', 'for round 1, and the flow is in round 2'));
  });

  test('when a caller names round 2, then it counts only from the moment that round was armed', () => {
    const flow = secondRound();
    expect(flow.send('high', NOW - 1, { via: 'api', round: 2 })).toEqual({ refused: 'conflict' });
    expect(flow.refusal.message).toContain('before round 2 was armed');
    expect(flow.send('high', NOW, { via: 'api', round: 2 }).verdict).toBe('won');
  });

  test("when round 1's link is used, then it has lost round 1, by one write", () => {
    const flow = secondRound();
    flow.saves.length = 0;
    expect(flow.send('high', NOW, { via: 'link', round: 1 })).toMatchObject({ verdict: 'lost', round: 1 });
    expect(flow.saves).toEqual(['entry']);
  });
});

describe('given no flow', () => {
  test('when a caller names a round, then it is told that there is no such flow', () => {
    expect(given(ask(), { started: false }).send('high', NOW, { via: 'api', round: 1 })).toEqual({
      refused: 'unknown',
    });
  });

  test.each(['api', 'link'])(
    'when an event comes by %s, then one call finds that out, and stores nothing',
    (via) => {
      const flow = given(ask(), { started: false });
      expect(flow.send('high', NOW, { via })).toMatchObject({ reason: 'no-flow', status: null });
      expect(flow.calls).toEqual(['win-at-once']);
    },
  );

  test('when a delivery finds no channel, then no round could have wanted it', () => {
    expect(couldCount(undefined)).toBe(false);
  });

  test('when its choice is not deployed either, then an event is refused', () => {
    const flow = given(ask(), { started: false });
    flow.deployed = undefined;
    expect(flow.send('high', NOW)).toEqual({ refused: 'unknown' });
  });
});

test('given no channels, then a refusal says so', () => {
  expect(unknownChannel([], 'typo').message).toContain('The channels are: none.');
});

describe('given a waiting round', () => {
  test('when an event comes on an unknown channel, then it is told which there are', () => {
    const flow = given();
    expect(flow.send('typo', NOW)).toEqual({ refused: 'unknown' });
    expect(flow.refusal).toMatchObject(said('channel', '"typo". The channels are: high, low.'));
  });

  test('when a queued event comes on a newer channel, then it is stored under that name', () => {
    const flow = given();
    flow.deployed = ask({ channels: [{ name: 'new', steps: [] }] });
    flow.send('new', NOW);
    expect(flow.itemsOf('entry')).toMatchObject([
      { event: { channel: 'new' }, result: { reason: 'no-channel' } },
    ]);
  });

  test('when it is won, and a queued event then comes on a newer channel, then that is told the winner', () => {
    const flow = given();
    flow.send('high', NOW);
    flow.deployed = ask({ channels: [{ name: 'new', steps: [] }] });
    expect(flow.send('new', NOW)).toMatchObject({ reason: 'no-channel', winner: 'high' });
  });

  test('when an id is used for another request, then that is refused, and does not move the first on', () => {
    const flow = given(ask({ tieWindow: '1 s' }));
    const first = flow.sending('low', NOW, { eventId: 'a' });
    while (flow.saves.length === 0) first.next();
    expect(flow.send('high', NOW, { eventId: 'a' })).toEqual({ refused: 'invalid' });
    expect(flow.refusal).toMatchObject(said('eventId', '"a" was already used'));
    expect(flow.saves).toEqual(['entry']);
  });

  test.each([
    ['queue', { verdict: 'won', duplicate: true }],
    ['api', { refused: 'invalid' }],
  ])(
    'when a bus event has the id of one that came by %s, and is mapped to other content, then it gets %j',
    (via, answer) => {
      const flow = given();
      flow.send('high', NOW, { eventId: 'a', via });
      expect(flow.send('low', NOW, { eventId: 'a', foundBy: 'eventBridge' })).toMatchObject(answer);
    },
  );

  test('when a cancel has a wrong body, then it is refused', () => {
    expect(given().send('cancel', NOW, { refusal: new Refusal('invalid', 'No.') })).toEqual({
      refused: 'invalid',
    });
  });
});

describe('given a decided round whose channel has lost its schema', () => {
  function decided(options) {
    const flow = given(ask({ channels: [{ name: 'high', payload: SCHEMA, steps: ['one'] }], ...options }));
    flow.send('high', ARMED + 1);
    flow.deployed = ask(options);
    return flow;
  }

  test('when an event could be held for the next round, then it is put off', () => {
    const flow = decided({ repeat: true, holdEarly: '1 minute' });
    expect(flow.send('high', NOW)).toEqual({ refused: 'put-off' });
    expect(flow.refusal).toMatchObject(said('channel', 'the channel "high" of "ask"'));
    expect(flow.refusal.message).toContain('Send it again');
  });

  test.each([{ repeat: true }, { holdEarly: '1 minute' }])(
    'when the choice only has %j, then an event has lost',
    (options) => {
      expect(decided(options).send('high', NOW).verdict).toBe('lost');
    },
  );
});
