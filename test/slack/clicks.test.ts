import { slackAction } from 'deferred-choice';
import { slackMessage } from 'deferred-choice/slack';
import { expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../support/world.ts';
import { ANN, BOB, CHANNELS, FLOW, IN_CHANNEL, startPurchase } from './purchases.ts';
import { buttonsOf, startWorkspace, textsOf } from './workspace.ts';

const said = (message) => textsOf(message).join(' ');
const BOTH = { channels: [{ ...CHANNELS[0], quorum: 2 }, CHANNELS[1]] };
const answersIn = async (world) => (await world.read(FLOW)).recipients.map(({ channel }) => channel);

test('a click counts as its recipient, and each message tells its own verdict', async () => {
  const { world, slack, buttonFor } = await startPurchase();
  const [toAnn, toBob] = [slack.messageTo('ann'), slack.messageTo('bob')];

  const answer = await buttonFor(toAnn, 'Approve')('U0ANN');
  await buttonFor(toBob, 'Decline')('U0BOB');

  expect(answer.status).toBe(200);
  expect(answer.body).toBeFalsy();
  expect(await world.read(FLOW)).toMatchObject({ outcome: 'approve', winner: { by: ANN } });
  expect(said(toAnn)).toMatch(/Your answer “Approve” was recorded.*A drill/);
  expect(said(toAnn)).not.toContain('page');
  expect(said(toBob)).toContain('Your answer “Decline” came too late');
  expect([toAnn, toBob].flatMap(buttonsOf)).toEqual([]);
});

test('a repeated click counts once, and a change of mind not at all', async () => {
  const { world, slack, buttonFor } = await startPurchase({ options: BOTH });
  const message = slack.messageTo('ann');
  const [approve, decline] = [buttonFor(message, 'Approve'), buttonFor(message, 'Decline')];

  await Promise.all([approve('U0ANN'), approve('U0ANN')]);
  await approve('U0ANN');
  expect(said(message)).toContain('More answers are needed');
  await decline('U0ANN');

  expect(said(message)).toContain('You had already answered “Approve”');
  expect(await answersIn(world)).toEqual(['approve', null]);
});

test('a click by somebody else counts for nobody, and only they are told', async () => {
  const { world, slack, buttonFor } = await startPurchase();
  const message = slack.messageTo('ann');

  await buttonFor(message, 'Approve')('U0BOB');

  expect(await answersIn(world)).toEqual([null, null]);
  expect(slack.ephemerals).toMatchObject([{ user: 'U0BOB', response_type: 'ephemeral' }]);
  expect(said(slack.ephemerals[0])).toContain('sent to somebody else');
  expect(buttonsOf(message)).toHaveLength(3);
});

test('a click that Slack did not sign, or whose value we did not, counts for nobody', async () => {
  const { world, slack, buttonFor } = await startPurchase();
  const message = slack.messageTo('ann');
  const approve = buttonFor(message, 'Approve');
  const [claims, signature] = buttonsOf(message)[0].value.split('.');
  const asBob = Buffer.from(Buffer.from(claims, 'base64url').toString().replace('U0ANN', 'U0BOB'));

  expect((await approve('U0ANN', { secret: 'another' })).status).toBe(401);
  for (const value of [`${asBob.toString('base64url')}.${signature}`, claims, '', 'bnVsbA.x'])
    expect((await approve('U0BOB', {}, { value })).status).toBe(200);

  expect(await answersIn(world)).toEqual([null, null]);
  expect(slack.ephemerals.map(said)).toEqual(Array(4).fill(expect.stringContaining('no longer works')));
});

test('new links end the old buttons, and the deadline ends the new', async () => {
  const { world, slack, buttonFor } = await startPurchase();
  const old = buttonFor(slack.messageTo('bob'), 'Approve');
  await world.request('PATCH', `/flows/${FLOW}`, { invite: BOB, replaces: BOB });
  await world.idle();

  await old('U0BOB');
  expect(said(slack.ephemerals[0])).toContain('no longer works');
  await world.pass(DAY + MINUTE);
  await buttonFor(slack.messageTo('bob'), 'Approve')('U0BOB');

  expect(said(slack.messageTo('bob'))).toMatch(/too late.*expired/);
  expect(await world.read(FLOW)).toMatchObject({ outcome: 'timeout' });
});

test("in a channel anybody may answer, and the message does not pass for anybody's own", async () => {
  const { world, slack, buttonFor } = await startPurchase({
    options: IN_CHANNEL,
    steps: { ask: slackMessage({ to: '#approvals' }) },
  });
  const [message] = slack.messages;
  const approve = buttonFor(message, 'Approve');

  await approve('U0BOB');
  await approve('U0ANN');

  expect((await world.read(FLOW)).winner).toMatchObject({ channel: 'approve', by: 'U0BOB' });
  expect(said(message)).toContain('This was decided');
  expect(said(message)).not.toContain('Your answer');
  expect(slack.ephemerals.map((each) => [each.user, said(each)])).toEqual([
    ['U0BOB', expect.stringContaining('was recorded')],
    ['U0ANN', expect.stringContaining('had already been given')],
  ]);
});

test("the verdict goes only to Slack's host, even by way of a redirect", async () => {
  const { world, slack, buttonFor } = await startPurchase();
  const other = await startWorkspace(Date.now);
  onTestFinished(other.close);
  const approve = buttonFor(slack.messageTo('ann'), 'Approve');

  await approve('U0ANN', { response_url: `${other.url}reply` });
  slack.troubles.respond = [{ status: 307, headers: { location: `${other.url}reply` } }];
  await approve('U0ANN');

  expect(other.calls).toEqual([]);
  expect(world.logs('slack-reply').map(({ reason }) => reason)).toEqual([
    "Its response_url is not on Slack's host.",
    'Slack answered 307.',
  ]);
  expect(await answersIn(world)).toEqual(['approve', null]);
});

test('a reply that Slack cannot take now is sent again, and holds up no answer', async () => {
  const { world, slack, buttonFor } = await startPurchase();
  slack.troubles.respond = [{ status: 429, headers: { 'retry-after': '1' } }];

  await buttonFor(slack.messageTo('ann'), 'Approve')('U0ANN');
  expect(await world.read(FLOW)).toMatchObject({ outcome: 'approve' });
  await world.pass(HOUR);

  expect(said(slack.messageTo('ann'))).toContain('was recorded');
  expect(world.deadLetters()).toEqual([]);
});

test("the app's other buttons go to the choice's own channels, and ours never do", async () => {
  const webhook = slackAction({ filter: () => true, flowId: () => 'p-1', payload: () => ({}) });
  const channels = [...CHANNELS, { name: 'own', recipientsOnly: false, steps: [], webhook }];
  const { world, slack, buttonFor, deliver } = await startPurchase({ options: { channels } });
  const message = slack.messageTo('ann');

  expect((await buttonFor(message, 'Query…')('U0ANN')).status).toBe(200);
  expect(await world.read(FLOW)).toMatchObject({ status: 'waiting' });
  const answer = await deliver(slack.click(message, { type: 'button', action_id: 'own' }, 'U0ANN'));

  expect(answer.body).toMatchObject({ verdict: 'won', winner: 'own' });
  expect(slack.calls).not.toContain('respond');
});
