import { slackMessage } from 'deferred-choice/slack';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { MINUTE, SECOND } from '../support/world.ts';
import { ANN, CHANNELS, FLOW, IN_CHANNEL, startPurchase } from './purchases.ts';
import { buttonsOf, textsOf } from './workspace.ts';

const kindsOf = (message) => buttonsOf(message).map(({ text, url }) => [text.text, url ? 'page' : 'answer']);
const PAGE_ONLY = [['Review and answer', 'page']];

test('each recipient is found by address, and an answer with fields opens their own page', async () => {
  const { slack } = await startPurchase();
  const message = slack.messageTo('ann');

  expect(slack.messages).toHaveLength(2);
  expect(textsOf(message)).toEqual(expect.arrayContaining(['Item', 'A drill', 'p-1', 'Answer by']));
  expect(kindsOf(message)).toEqual([
    ['Approve', 'answer'],
    ['Decline', 'answer'],
    ['Query…', 'page'],
  ]);
  const { url } = buttonsOf(message)[2];
  expect(url).toContain('/p-1/1-1/query/');
  expect(await (await fetch(url)).text()).toContain('Question');
});

test("users' text is only ever the text of a rich text element", async () => {
  const item = '<!channel> @here <https://example.com|*pay*> :tada: &amp;';
  const { slack } = await startPurchase({ input: { item } });
  const message = slack.messageTo('ann');

  expect(textsOf(message)).toContain(item);
  expect(JSON.stringify(message).split('<!channel>')).toHaveLength(2);
  expect(message).toMatchObject({
    text: 'Tools &amp; &lt;parts&gt;',
    mrkdwn: 'false',
    unfurl_links: 'false',
  });
});

test('values that differ in their nesting, or in a null, read differently', async () => {
  const { world, slack } = await startPurchase({ input: { to: [ANN], item: { a: { b: 1, force: true } } } });
  for (const [at, item] of [
    { a: { b: 1 }, force: true },
    { a: { b: 1 } },
    { a: { b: 1 }, where: null },
  ].entries())
    await world.start(`purchase/other-${at}`, { input: { to: [ANN], item } });
  await world.idle();

  expect(new Set(slack.messages.map((message) => textsOf(message)[3])).size).toBe(4);
});

test('what does not fit says so, and is answered on the page only', async () => {
  const { slack } = await startPurchase({ input: { item: 'drill '.repeat(600) } });
  const message = slack.messageTo('ann');

  expect(textsOf(message).join()).toMatch(/Not everything fits.*too long to show here/);
  expect(textsOf(message).join()).not.toContain('drill');
  expect(kindsOf(message)).toEqual(PAGE_ONLY);
});

test.each([
  ['the choice lacks `slack`', { slack: undefined }],
  ['a label is too long', { page: { answers: { approve: 'Yes '.repeat(20) } } }],
  [
    'there are 26 answers',
    { channels: Array.from({ length: 26 }, (_, at) => ({ ...CHANNELS[0], name: `c${at}` })) },
  ],
])('the one button opens the page if %s', async (_, options) => {
  const { slack } = await startPurchase({ options });

  expect(kindsOf(slack.messageTo('ann'))).toEqual(PAGE_ONLY);
});

test('in a branch it tells the result to the one whose answer won', async () => {
  const { world, slack } = await startPurchase({ steps: { tell: slackMessage() } });
  await world.post(FLOW, 'events/approve?by=bob@example.com');
  await world.idle();

  expect(slack.messages[2]).toMatchObject({
    channel: 'D0BOB',
    text: 'Tools &amp; &lt;parts&gt;: the answer is “Approve”',
  });
  expect(buttonsOf(slack.messages[2])).toEqual([]);
});

test.each(['users.lookupByEmail', 'chat.postMessage'])(
  'a 429 of %s is waited out, with no attempt',
  async (method) => {
    const limited = {
      status: 429,
      headers: { 'retry-after': '40' },
      body: '{"ok":false,"error":"ratelimited"}',
    };
    const { world, slack } = await startPurchase({
      input: { to: [ANN] },
      before: (slack) => Object.assign(slack.troubles, { [method]: [limited] }),
    });

    await world.pass(39 * SECOND);
    expect(slack.messages).toEqual([]);
    await world.pass(13 * SECOND);
    expect(slack.messages).toHaveLength(1);
    expect(world.logs('put-off')).toHaveLength(1);
    expect(world.logs('step-failed')).toEqual([]);
  },
);

test('an outage is tried again', async () => {
  const troubles = [
    { status: 503, body: '<html>' },
    { status: 200, body: '{"ok":false,"error":"internal_error"}' },
  ];
  const { world, slack } = await startPurchase({
    input: { to: [ANN] },
    before: (slack) => Object.assign(slack.troubles, { 'chat.postMessage': troubles }),
  });
  await world.pass(MINUTE);

  expect(slack.messages).toHaveLength(1);
});

test('an unknown address fails its hook at once with the reason, and stays out of the log', async () => {
  const { world, slack } = await startPurchase({ input: { to: [ANN, 'eve@example.com'] } });

  expect((await world.read(FLOW)).hooks.filter(({ status }) => status === 'failed')).toMatchObject([
    { attempts: 1, error: expect.stringMatching(/Nobody in the workspace.*eve@example.com/) },
  ]);
  expect(slack.messages).toHaveLength(1);
  expect(JSON.stringify(world.lines)).not.toMatch(/eve@|xoxb/);
});

test.each([
  ['a recipient is named like a channel', { input: { to: ['#approvals'] } }, 'never go to a Slack channel'],
  ["a recipient's `to` is a channel", { steps: { ask: slackMessage({ to: 'C0APPROVALS' }) } }, 'never go to'],
  ['a recipient is no address', { input: { to: ['driver-3'] } }, 'cannot find "driver-3"'],
  ['nobody is named', { options: IN_CHANNEL }, 'Give slackMessage() a "to"'],
  [
    'the channel is unknown',
    { options: IN_CHANNEL, steps: { ask: slackMessage({ to: '#nope' }) } },
    'add the app',
  ],
])('nothing is sent if %s', async (_, settings, reason) => {
  const { world, slack } = await startPurchase(settings);

  expect((await world.read(FLOW)).hooks[0]).toMatchObject({
    status: 'failed',
    error: expect.stringContaining(reason),
  });
  expect(slack.messages).toEqual([]);
});

test('a token that was replaced is read again', async () => {
  const { world, slack } = await startPurchase({ input: { to: [ANN] } });
  slack.token = 'xoxb-2-made-up';
  world.aws.setSecret('deferred-choice/SLACK_BOT_TOKEN', `${slack.token}\n`);
  await world.start('purchase/p-2', { input: { to: [ANN] } });
  await world.idle();

  expect(slack.messages).toHaveLength(2);
});

test("the buttons have the page's order, weights and language", async () => {
  const page = {
    language: 'de',
    order: ['decline'],
    weights: { decline: 'danger' },
    answers: { decline: 'Nein' },
  };
  const { slack, buttonFor } = await startPurchase({ options: { page } });
  const message = slack.messageTo('ann');

  expect(buttonsOf(message).map(({ style }) => style)).toEqual(['danger', undefined, undefined]);
  await buttonFor(message, 'Nein')('U0ANN');
  expect(textsOf(message).join()).toContain('Ihre Antwort „Nein“');
});

test('an answer with a prefill opens the page, since a press would send none of it', async () => {
  const run = {
    name: 'run',
    payload: z.looseObject({}),
    prefill: ({ input }) => input,
    steps: ['tell'],
    link: true,
  };
  const { slack } = await startPurchase({ options: { channels: [run] } });

  expect(buttonsOf(slack.messageTo('ann'))).toMatchObject([{ url: expect.stringContaining('/run/') }]);
});
