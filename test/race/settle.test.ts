import { describe, expect, test } from 'vitest';
import { closeRound } from '../../lib/choice/race/close-round.ts';
import { receive } from '../../lib/choice/race/receive.ts';
import { isShortPathOpen } from '../../lib/choice/race/short-path.ts';
import { RENEWAL_MS } from '../../lib/choice/state/retention.ts';
import { ARMED, ask, DEADLINE, FLOW, finish, firstCall, given, until } from './given.ts';

const NOW = ARMED + 10;

/** Its handler has stored it, and dies. */
const leaveOpen = (flow, channel, options = {}) =>
  until(flow.sending(channel, NOW, { eventId: 'open', ...options }), ({ kind }) => kind === 'flow');

describe('given an event whose handler died after storing it', () => {
  test('when its job comes, then it wins once that is due, and a repeat of the job reads no further', () => {
    const flow = given();
    leaveOpen(flow, 'high');
    expect([NOW + 4, NOW + 5].map((atMs) => flow.eventTimer('open', atMs, NOW + 5))).toEqual([
      'early',
      'done',
    ]);
    expect(flow.result('open').verdict).toBe('won');

    flow.calls.length = 0;
    expect(flow.eventTimer('open', NOW, NOW + 5)).toBe('done');
    expect(flow.calls).toEqual(['load']);
  });

  test('when another flow has taken the id, or the entry is gone, then its job does nothing', () => {
    const flow = given();
    leaveOpen(flow, 'high');
    flow.remove('flow');
    flow.start(NOW);
    expect(flow.eventTimer('open', NOW)).toBe('done');
    flow.remove('entry', 'open');
    expect(flow.eventTimer('open', NOW)).toBe('done');
    expect(flow.round().status).toBe('waiting');
  });

  test.each([
    ['is in the history', () => {}, { verdict: 'lost', winner: 'low' }],
    [
      'has left the history',
      (flow) => flow.remove('round', '1'),
      { verdict: 'unmatched', reason: 'earlier-round' },
    ],
  ])('when its round %s, then its job leaves the present round alone', (_, expire, result) => {
    const flow = given(ask({ repeat: true }));
    leaveOpen(flow, 'high');
    flow.send('low', NOW);
    flow.work(NOW + 1);
    expire(flow);
    flow.eventTimer('open', NOW + 2);
    expect([flow.result('open'), flow.round()]).toMatchObject([result, { number: 2, status: 'waiting' }]);
  });

  test("when other content has won under its id by the short path, then the entry becomes the winner's", () => {
    const flow = given();
    leaveOpen(flow, 'low');
    const [entry] = flow.itemsOf('entry');
    // The short path sees no entry.
    flow.remove('entry', 'open');
    flow.send('high', NOW, { eventId: 'open' });
    flow.put(entry);
    flow.eventTimer('open', NOW);
    expect(flow.itemsOf('entry')).toMatchObject([{ event: { channel: 'high' }, result: { verdict: 'won' } }]);
  });
});

describe('given a waiting round', () => {
  test("when a winner's every reply is lost, then it is still no duplicate", () => {
    const flow = given();
    flow.losesReplies = true;
    expect(flow.send('high', NOW)).toMatchObject({ verdict: 'won', duplicate: false });
  });

  test('when a winner has no entry, as on the short path, then the record answers its repeat', () => {
    const flow = given();
    flow.send('high', NOW, { eventId: 'a' });
    flow.remove('entry', 'a');
    expect(flow.send('high', NOW + 1, { eventId: 'a' })).toMatchObject({
      verdict: 'won',
      duplicate: true,
      winner: 'high',
      round: 1,
    });
    expect(flow.itemsOf('entry')).toEqual([]);
  });

  test('when a caller loses, then one write stores the event with its verdict', () => {
    const flow = given();
    flow.send('high', NOW);
    flow.saves.length = 0;
    expect(flow.send('low', NOW, { via: 'api' }).verdict).toBe('lost');
    expect(flow.saves).toEqual(['entry']);
  });

  test('when two late events come, then only the first writes the record', () => {
    const flow = given();
    flow.send('high', DEADLINE);
    flow.saves.length = 0;
    flow.send('high', DEADLINE);
    expect(flow.saves).toEqual(['entry']);
  });

  test('when a timely skip is handled after the timeout, then it has not been overtaken', () => {
    const flow = given();
    flow.timer(DEADLINE + 5000, 'empty');
    expect(flow.send('timeout', NOW, { handledAtMs: DEADLINE + 6000 }).reason).toBe('decided');
  });

  test('when it is decided during a look at the queues, or is gone, then its timer writes nothing', () => {
    const flow = given();
    const job = flow.job('timer');
    flow.send('high', NOW);
    flow.saves.length = 0;
    flow.run(() => closeRound(job, 'empty', flow.deployed), DEADLINE + 5000);
    flow.remove('flow');
    expect([flow.timer(DEADLINE + 5000, 'empty', job), flow.saves]).toEqual(['done', []]);
  });

  test('when a look has found a backlog, then its next timer is not taken before its time', () => {
    const flow = given();
    flow.timer(DEADLINE + 5000, 'backlog');
    expect(flow.timer(DEADLINE + 6000, 'empty')).toEqual({ dueAtMs: DEADLINE + 90_000 });
  });

  test.each([
    ['a slow clock', {}, NOW - 5, { kind: 'win-at-once', win: { decidedAtMs: NOW } }],
    ['another round in its request', { round: 2 }, NOW, { kind: 'load' }],
  ])('when an event has %s, then the short path allows for that', (_, rest, nowMs, move) => {
    const event = { eventId: 'a', channel: 'high', receivedAtMs: NOW, via: 'api' };
    const arrival = { event, catalog: new Map([['ask', ask()]]), ...rest };
    expect(firstCall(receive(arrival), FLOW, nowMs)).toMatchObject(move);
  });
});

describe('given a quorum of two in a repeating flow', () => {
  const panel = () =>
    given(
      ask({
        recipients: ['a', 'b'],
        repeat: true,
        channels: [
          { name: 'high', quorum: 2, steps: ['one'] },
          { name: 'low', recipientsOnly: false, steps: ['one'] },
        ],
      }),
    );

  test('when both answer, then only the first is added without regard to the version', () => {
    const flow = panel();
    for (const by of ['a', 'b']) flow.send('high', NOW, { by });
    expect(flow.calls.filter((kind) => kind === 'count')).toHaveLength(1);
  });

  test('when one who has answered cancels under their name, then it is no response', () => {
    const flow = panel();
    flow.send('high', NOW, { by: 'a' });
    expect(flow.send('cancel', NOW, { by: 'a' }).verdict).toBe('won');
    expect(flow.round().panel.responses).toHaveLength(1);
  });

  test('when a recipient answers on the channel that is open to all, then it wins, and is no response', () => {
    const flow = panel();
    expect(flow.send('low', NOW, { by: 'a' }).verdict).toBe('won');
    expect(flow.round().panel.responses).toEqual([]);
  });

  test("when a stranger answers, then one write stores that, with the round's winner", () => {
    const flow = panel();
    flow.send('low', NOW);
    flow.saves.length = 0;
    expect(flow.send('high', NOW, { by: 'c' })).toMatchObject({ reason: 'not-invited', winner: 'low' });
    expect(flow.saves).toEqual(['entry']);
  });

  test('when the sender of a stored answer is replaced, then it does not count', () => {
    const flow = panel();
    const answer = leaveOpen(flow, 'high', { by: 'a' });
    flow.command({ action: 'invite', recipient: 'c', replaces: 'a' }, NOW);
    expect(finish(answer).reason).toBe('not-invited');
  });

  test("when a counted response's job comes, then its retention starts only once the flow has moved on", () => {
    const flow = panel();
    for (const by of ['a', 'b']) flow.send('high', NOW, { by, eventId: by });
    flow.eventTimer('a', NOW);
    expect(flow.itemsOf('entry')[0].isSpent).toBeUndefined();
    flow.work(NOW + 1);
    flow.eventTimer('a', NOW + 1);
    expect(flow.itemsOf('entry')[0].isSpent).toBe(true);
  });
});

test('given events for an id that has not started, when a day has passed, then the next renews its record', () => {
  const flow = given(ask(), { started: false });
  const renewals = [0, RENEWAL_MS - 1, RENEWAL_MS].map((ms) => {
    flow.send('high', ARMED + ms);
    return flow.record().renewedAtMs - ARMED;
  });
  expect(renewals).toEqual([0, 0, RENEWAL_MS]);
});

describe('given a repeating flow', () => {
  const repeating = (options = {}) => given(ask({ repeat: true, ...options }));

  test('when a deploy ends the repeating, then the short path stays closed in the next round', () => {
    const flow = repeating();
    flow.send('low', NOW);
    flow.deployed = ask();
    flow.work(NOW + 1);
    expect([flow.round().number, isShortPathOpen(flow.record())]).toEqual([2, false]);
  });

  test("when a cancel comes during an event's branch, then no round follows", () => {
    const flow = repeating();
    flow.send('low', NOW);
    expect(flow.send('cancel', NOW + 1)).toMatchObject({ verdict: 'lost', ending: true });
    flow.work(NOW + 2);
    expect(flow.round()).toMatchObject({ number: 1, status: 'completed' });
  });

  test('when a cancel wins, then it is not taken for one that came too late to', () => {
    const flow = repeating({ onCancel: ['one'] });
    expect(flow.send('cancel', NOW).verdict).toBe('won');
    expect(flow.round().ending).toBeUndefined();
  });

  test("when a cancel comes during the timeout's branch, then it is told that it ends the flow, and an event is not", () => {
    const flow = repeating({ timeout: { after: '100 s', steps: ['one'] } });
    flow.timer(DEADLINE + 5000, 'empty');
    expect(['cancel', 'high'].map((channel) => flow.send(channel, DEADLINE + 6000).ending)).toEqual([
      true,
      undefined,
    ]);
  });

  test('when a cancel comes after it has ended, then the record stays as it is', () => {
    const flow = repeating();
    flow.timer(DEADLINE + 5000, 'empty');
    const before = flow.record();
    flow.send('cancel', DEADLINE + 6000);
    expect(flow.record()).toBe(before);
  });

  test('when the reply to the copy of a round is lost, then the copy is not made again', () => {
    const flow = repeating();
    flow.send('low', NOW);
    flow.losesReplies = true;
    flow.work(NOW + 1);
    expect([flow.round().number, flow.itemsOf('round')[0].version]).toEqual([2, 1]);
  });

  test('when the record changes after a rearm that died had copied its round, then the next rearm copies it anew', () => {
    const flow = repeating();
    flow.timer(DEADLINE + 5000, 'empty');
    const rearm = { action: 'rearm', wait: {} };
    until(flow.commanding(rearm, DEADLINE + 6000), ({ kind }) => kind === 'flow');
    flow.put(flow.record());
    flow.command(rearm, DEADLINE + 7000);
    expect(flow.itemsOf('round')).toMatchObject([{ version: 2, flowVersion: flow.record().version - 1 }]);
  });

  test('when an event came at the very arming of an earlier round, then it belongs to that round', () => {
    const flow = repeating();
    for (const atMs of [NOW, NOW + 10]) {
      flow.send('low', atMs - 1);
      flow.work(atMs);
    }
    expect(flow.send('timeout', NOW, { handledAtMs: NOW + 20 }).round).toBe(2);
    expect(flow.send('high', NOW + 10).verdict).toBe('won');
  });
});
