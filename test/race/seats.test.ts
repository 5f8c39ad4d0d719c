import { describe, expect, test } from 'vitest';
import { ARMED, ask, DEADLINE, finish, given, until } from './given.ts';

const NOW = ARMED + 1;
const invite = (flow, recipient, replaces) => flow.command({ action: 'invite', recipient, replaces }, NOW);
const stored = (flow, options) => until(flow.sending('high', NOW, options), ({ kind }) => kind === 'flow');

describe('given an answer that is stored, and not yet in the race', () => {
  test('when its sender is given new links twice, then it still counts for them', () => {
    const flow = given(ask({ recipients: ['a', 'b'] }));
    const answer = stored(flow, { by: 'a' });
    invite(flow, 'a', 'a');
    invite(flow, 'A', 'a');
    expect(finish(answer).verdict).toBe('won');
    expect(flow.round().panel.responses).toMatchObject([{ seat: 4 }]);
    expect(flow.round().decision.event.by).toBe('A');
  });

  test('when it came by the link that is replaced, then it does not count', () => {
    const flow = given(ask({ recipients: ['a', 'b'] }));
    const answer = stored(flow, { via: 'link', round: 1, seat: 1 });
    invite(flow, 'a', 'a');
    expect(finish(answer)).toMatchObject({ verdict: 'unmatched', reason: 'not-invited' });
  });

  test('when its sender is replaced and then invited back, then it does not count', () => {
    const flow = given(ask({ recipients: ['a', 'b'] }));
    const answer = stored(flow, { by: 'a' });
    invite(flow, 'c', 'a');
    invite(flow, 'a');
    invite(flow, 'a', 'a');
    expect(finish(answer)).toMatchObject({ verdict: 'unmatched', reason: 'not-invited' });
  });
});

test('an answer that the timeout overtook is judged by the recipients of its own round', () => {
  const flow = given(ask({ recipients: ['a'], repeat: true }));
  invite(flow, 'b');
  flow.timer(DEADLINE + 5000, 'empty');
  flow.command({ action: 'rearm', wait: {} }, DEADLINE + 6000);
  expect(flow.send('high', NOW, { by: 'b', handledAtMs: DEADLINE + 4000 })).toMatchObject({
    verdict: 'expired',
    reason: 'overtaken',
    round: 1,
  });
});

test('an event that was held before a deploy added recipients does not win their round', () => {
  const flow = given(ask({ holdEarly: '1 minute' }), { started: false });
  flow.send('high', ARMED - 5000, { eventId: 'early', by: 'stranger' });
  flow.deployed = ask({ recipients: ['a', 'b'] });
  flow.start();
  flow.eventTimer('early', NOW);
  expect(flow.round().status).toBe('waiting');
  expect(flow.result('early')).toMatchObject({ verdict: 'unmatched', reason: 'not-invited' });
});

describe('given an answer that waits in the queue', () => {
  const LATER = ARMED + 30_000;
  const handled = (flow, by, receivedAtMs) =>
    flow.send('high', receivedAtMs, { by, handledAtMs: LATER + 9000 });

  test('when its sender is invited before it is handled, then it is not-invited, and their next answer wins', () => {
    const flow = given(ask({ recipients: ['a'] }));
    flow.command({ action: 'invite', recipient: 'b' }, LATER);
    expect(handled(flow, 'b', NOW)).toMatchObject({ verdict: 'unmatched', reason: 'not-invited' });
    expect(handled(flow, 'b', LATER - 1000).verdict).toBe('won');
  });

  test.each([
    ['a', NOW, 'won'],
    ['b', NOW, 'unmatched'],
    ['b', LATER, 'won'],
  ])('when %s, who sent it at %d, is given new links twice, then it is %s', (by, receivedAtMs, verdict) => {
    const flow = given(ask({ recipients: ['a'] }));
    flow.command({ action: 'invite', recipient: 'b' }, LATER);
    for (const afterMs of [4000, 8000])
      flow.command({ action: 'invite', recipient: by, replaces: by }, LATER + afterMs);
    expect(handled(flow, by, receivedAtMs).verdict).toBe(verdict);
  });
});
