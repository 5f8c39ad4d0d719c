import { github, isMergedPullRequest, isSucceededPayment, stripe } from 'deferred-choice';
import { expect, test } from 'vitest';
import { startWorld } from '../support/world.ts';
import { fromStandard, SECRETS } from './deliveries.ts';
import { choiceOf, routed } from './orders.ts';
import { fromGitHub, fromStripe, paymentEvent, post, VENDOR_SECRETS } from './vendors.ts';

const startWith = (webhook, environment: object = VENDOR_SECRETS) =>
  startWorld(choiceOf('order', [{ name: 'paid', steps: [], webhook }]), { environment });

test.each([
  [undefined, ['won', 'won', 'won', 'ignored']],
  [true, ['won', 'won', 'ignored', 'ignored']],
  [false, ['ignored', 'ignored', 'won', 'won']],
])('with livemode %s, live and test payments, own and connected, are %j', async (livemode, expected) => {
  const flowId = ({ data }) => data.object.metadata.orderId;
  const world = await startWith(
    stripe({ filter: isSucceededPayment, flowId, payload: () => ({}), livemode }),
  );
  const verdicts = [];
  for (const isLive of [true, false])
    for (const account of [undefined, 'acct_1']) {
      const id = `o-${verdicts.length}`;
      await world.start(`order/${id}`);
      const event = { ...paymentEvent(`evt_${id}`, 'succeeded', id), livemode: isLive, account };
      verdicts.push((await post(world, '/hooks/stripe', fromStripe(event))).body.verdict);
    }

  expect(verdicts).toEqual(expected);
  expect(world.logs('ignored').map(({ reason }) => reason)).toEqual(
    expected.filter((verdict) => verdict === 'ignored').map(() => expect.stringContaining('livemode')),
  );
  expect(world.deadLetters()).toEqual([]);
});

test('a livemode that is text is refused at load', () => {
  expect(() => stripe({ filter: () => true, payload: () => ({}), livemode: 'false' })).toThrow('livemode');
});

test('a delivery of 1.1 MB is ignored if no filter wants it, and counts if one does', async () => {
  const world = await startWith(
    github({ filter: isMergedPullRequest, flowId: () => 'o-1', payload: () => ({}) }),
  );
  await world.start('order/o-1');
  const answerTo = async (event) => {
    const body = JSON.stringify({ ...event, commits: Array(11_000).fill({ message: 'x'.repeat(90) }) });
    return (await post(world, '/hooks/github', await fromGitHub(body))).body;
  };

  expect(await answerTo({ ref: 'refs/heads/main' })).toEqual({ verdict: 'ignored' });
  expect([world.lines, world.deadLetters()]).toEqual([[], []]);
  expect((await answerTo({ action: 'closed', pull_request: { merged: true } })).verdict).toBe('won');
});

test('a Standard Webhooks secret may start with v1,', async () => {
  const { webhook } = routed('paid', 'paid', { payload: () => ({}) });
  const world = await startWith(webhook, { WEBHOOK_SECRET: `v1,${SECRETS.WEBHOOK_SECRET}` });
  await world.start('order/o-1');

  const answer = await post(world, '/hooks/webhook', fromStandard({ type: 'paid', data: { order: 'o-1' } }));

  expect(answer.body.verdict).toBe('won');
});
