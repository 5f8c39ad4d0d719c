import { expect, test } from 'vitest';
import { isShortPathOpen } from '../../lib/choice/race/short-path.ts';
import { ARMED, ask, given, until } from './given.ts';

test('given an early event whose handler died before its hold, when a deploy ends holds, then the short path is closed', () => {
  const flow = given(ask({ holdEarly: '1 minute' }), { started: false });
  until(flow.sending('high', ARMED - 30_000, { via: 'api' }), ({ holds }) => holds);
  flow.deployed = ask();
  flow.start();
  expect(isShortPathOpen(flow.record())).toBe(false);
});

test('given a stored event whose handler died, when a repeat wins by the short path, then the history says that it won', () => {
  const flow = given();
  until(flow.sending('high', ARMED + 1, { eventId: 'a' }), ({ kind }) => kind === 'flow');
  // That write sees no entry, as if the flow had none.
  const twin = given();
  twin.send('high', ARMED + 2, { eventId: 'a', via: 'api' });
  Object.assign(flow.record(), { round: twin.round() });
  flow.eventTimer('a', ARMED + 3);
  expect(flow.result('a')).toEqual({ verdict: 'won', winner: 'high' });
});
