import { describe, expect, test } from 'vitest';
import { storedItems } from '../aws/table.ts';
import { expectFault } from '../support/faults.ts';
import { DAY, HOUR } from '../support/world.ts';
import { expectEndings, finish } from './finish.ts';
import { endingsOf, recordingOf, restore } from './recording.ts';
import { VERSIONS } from './releases.ts';
import { yes } from './since-0.1.0/states.ts';
import * as today from './today.ts';

const upgrade = (version, { without = [] } = {}) => restore(version, (stack) => stack.update(today), without);

describe.each(VERSIONS)('in what %s left,', (version) => {
  test('every recorded flow has an ending to check', async () => {
    const records = recordingOf(version)('items').filter(({ pk }) => /^(order|watch|claim)\//.test(pk.S));
    const flows = new Set(records.map(({ pk }) => pk.S));

    expect([...flows].sort()).toEqual(Object.keys(await endingsOf(version)).sort());
  });

  test('every flow reaches its end, with no repair', async () => {
    const stack = await upgrade(version);

    await finish(stack);

    await expectEndings(stack);
    expect([...stack.logs('error'), ...stack.logs('definition-gone')]).toEqual([]);
  });

  test('a hook that failed shows on its flow, and retry runs it', async () => {
    const stack = await upgrade(version);
    const flow = 'watch/hook-to-retry';
    expect((await stack.read(flow)).hooks).toMatchObject([
      { cause: 'armed', step: 'announce', status: 'failed' },
    ]);

    expect((await stack.post(flow, 'retry')).status).toBe(200);
    await stack.idle();
    expect((await stack.read(flow)).hooks).toMatchObject([{ status: 'completed', attempts: 2 }]);

    // Its dead letter then changes nothing.
    await finish(stack);
    await expectEndings(stack);
  });

  test('a channel that had no schema, and still has none, takes only an empty payload', async () => {
    const stack = await upgrade(version);

    expect((await stack.send('order/waiting', 'reject', yes)).status).toBe(422);
    expect((await stack.send('order/waiting', 'reject')).body.verdict).toBe('won');
  });
});

test('a channel that is gone is taken to have had a schema, since format 1 does not say', async () => {
  const stack = await upgrade('0.1.0', { without: ['reject'] });

  expect((await stack.send('order/waiting', 'reject')).status).toBe(503);

  expectFault(stack, 'definition-gone', { id: 'waiting', channel: 'reject' });
  expect((await stack.send('order/waiting', 'accept', yes)).body.verdict).toBe('won');
});

describe('in the table of 0.2.0,', () => {
  const keysIn = async (stack) =>
    (await storedItems(stack)).map(({ pk, sk, flow }) => `${(flow ?? pk).S} ${sk.S}`);

  test('a search finds flows by their pointers, also those that were still to be written', async () => {
    const stack = await upgrade('0.2.0');
    const found = async (query) =>
      (await stack.request('GET', `/flows/claim?${query}`)).body.items.map(({ id }) => id).sort();

    for (const id of ['counted', 'completed', 'reused', 'pointers-queued', 'unrelayed'])
      expect(await found(`tag=customer:${id}`)).toEqual([id]);
    for (const id of ['erased', 'unswept', 'removed']) expect(await found(`tag=customer:${id}`)).toEqual([]);
    expect(await found('waitingFor=dee')).toEqual(['joined', 'replaced']);
    expect(await found('waitingFor=ann')).toEqual([
      'invite-backing-off',
      'pointers-queued',
      'replaced',
      'reused',
      'unrelayed',
    ]);
  });

  test('the sweeps that had begun leave only tombstones, of the children too', async () => {
    const stack = await upgrade('0.2.0');

    await stack.pass(HOUR);

    const left = (await keysIn(stack)).filter((key) => /^claim\/(mid-sweep|unswept|removed) /.test(key));
    expect(left.sort()).toEqual(['claim/mid-sweep flow', 'claim/unswept flow']);
    const { items } = (await stack.request('GET', '/flows/audit')).body;
    expect(items.map(({ parent, startedBy }) => (parent ?? startedBy).id).sort()).toEqual([
      'reporter',
      'verifying',
    ]);
  });

  test('only the claims of two webhook deliveries outlast the retention', async () => {
    const stack = await upgrade('0.2.0');
    await finish(stack);

    await stack.pass(32 * DAY);

    expect(await keysIn(stack)).toEqual(Array(2).fill(expect.stringMatching(/^!\w+ claim$/)));
  });
});
