import { expect, test } from 'vitest';
import { sendEvent } from '../../lib/engine/send-event.ts';
import { ARMED, ask, given, until } from './given.ts';

/** Sends on the top channel, while rivals write to the record just before its first two tries. */
async function sendInCrowd(flow, receivedAtMs) {
  const items = { flow: flow.record() };
  const pauses = [];
  let rivals = 2;
  const store = {
    load: async (_flow, kind) => items[kind],
    winAtOnce: async () => items.flow,
    async save(before, after) {
      if (after.kind === 'flow' && rivals-- > 0)
        items.flow = { ...items.flow, version: items.flow.version + 1 };
      const written = before?.version === items[after.kind]?.version;
      if (written) items[after.kind] = after;
      return { written, item: items[after.kind] };
    },
  };
  const clock = {
    nowMs: () => pauses.reduce((sum, ms) => sum + ms, receivedAtMs),
    sleep: async (ms) => pauses.push(ms),
  };
  const catalog = new Map([['ask', flow.deployed]]);
  const { verdict } = await sendEvent(
    { store, clock, catalog, report: () => {}, randomHex: () => 'ff' },
    { choice: 'ask', id: 'a-1', channel: 'high', eventId: 'top', payload: {}, via: 'queue', receivedAtMs },
  );
  return { verdict, pauses };
}

test('an event that meets two conflicts backs off', async () => {
  expect(await sendInCrowd(given(), ARMED + 1)).toEqual({ verdict: 'won', pauses: [40] });
});

test('inside a tie window it does not, since the lower candidate would win meanwhile', async () => {
  const flow = given(ask({ tieWindow: '50 ms' }));
  until(flow.sending('low', ARMED), (save) => save === 'asleep');

  expect(await sendInCrowd(flow, ARMED + 30)).toEqual({ verdict: 'won', pauses: [] });
});
