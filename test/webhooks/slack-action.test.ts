import { isHereMessage, slack, slackAction } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { MINUTE } from '../support/world.ts';
import { fromSlack, slackBody } from './deliveries.ts';
import { choiceOf, startShop } from './orders.ts';
import { asForm, post, slackClick } from './vendors.ts';

const button = (name, mapping = {}) => ({
  name,
  payload: z.strictObject({ value: z.string() }),
  steps: [],
  webhook: slackAction({
    filter: ({ action }) => action.action_id === name,
    payload: ({ action }) => ({ value: action.value }),
    ...mapping,
  }),
});
const flowId = ({ action }) => action.value;

test.each([
  ['/hooks/slack', { flowId }],
  ['/hooks/claim/c-1/approve', {}],
])('a click, which is a form, is an event by its user at %s', async (path, mapping) => {
  const world = await startShop(choiceOf('claim', [button('reject', mapping), button('approve', mapping)]));
  await world.start('claim/c-1');
  const click = (options?) => post(world, path, slackClick('U1', 'approve', 'c-1', options));

  expect((await click({ secret: 'other' })).status).toBe(401);
  expect((await click({ atMs: Date.now() - 6 * MINUTE })).status).toBe(401);
  expect((await click()).body).toMatchObject({ verdict: 'won', duplicate: false });
  expect((await click()).body).toMatchObject({ verdict: 'won', duplicate: true });
  expect((await click({ action_ts: '1799053201.000100' })).body).toMatchObject({ verdict: 'lost' });
  expect((await world.read('claim/c-1')).winner).toMatchObject({
    channel: 'approve',
    by: 'U1',
    payload: { value: 'c-1' },
  });
});

test("an app's events, URL check and buttons share one URL, and none alarms the others", async () => {
  const report = {
    name: 'report',
    steps: [],
    webhook: slack({ filter: isHereMessage, flowId: ({ channel }) => channel, payload: () => ({}) }),
  };
  const world = await startShop(choiceOf('claim', [button('approve', { flowId }), report]));
  await world.start('claim/c-1');
  await world.start('claim/C024');
  const answer = async (delivery) => (await post(world, '/hooks/slack', delivery)).body;

  expect(await answer(fromSlack({ type: 'url_verification', challenge: 'c' }))).toEqual({ challenge: 'c' });
  expect(await answer(fromSlack(asForm({ type: 'view_closed' })))).toEqual({ verdict: 'ignored' });
  expect((await answer(fromSlack(slackBody()))).winner).toBe('report');
  expect((await answer(slackClick('U1', 'approve', 'c-1'))).winner).toBe('approve');
  expect(world.logs('refused')).toEqual([]);
});

test.each([
  {
    type: 'view_submission',
    view: { id: 'V1', callback_id: 'approve', private_metadata: 'c-1', state: { values: {} } },
  },
  {
    type: 'interactive_message',
    callback_id: 'claim',
    action_ts: '1799053200.000100',
    actions: [{ type: 'button', name: 'approve', value: 'c-1' }],
  },
])('a $type is an event, and gets the empty answer that Slack needs', async (interaction) => {
  const world = await startShop(
    choiceOf('claim', [button('reject', { flowId }), button('approve', { flowId })]),
  );
  await world.start('claim/c-1');

  const answer = await post(world, '/hooks/slack', fromSlack(asForm({ ...interaction, user: { id: 'U1' } })));

  expect([answer.status, answer.body]).toEqual([200, '']);
  expect((await world.read('claim/c-1')).winner).toMatchObject({ channel: 'approve', by: 'U1' });
});

test("a press of slackMessage()'s own button reaches no channel, however wide its filter", async () => {
  const world = await startShop(choiceOf('claim', [button('approve', { flowId, filter: () => true })]));
  await world.start('claim/c-1');

  const { body } = await post(world, '/hooks/slack', slackClick('U1', 'deferred-choice:', 'c-1'));

  expect(body).toEqual({ verdict: 'ignored' });
});
