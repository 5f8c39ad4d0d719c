import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { defineChoice, implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import { expect, test } from 'vitest';
import { tagsFor } from '../../lib/aws/mail-tags.ts';
import { hookKey } from '../../lib/choice/state/keys.ts';
import { kitFor } from '../support/kit.ts';
import { ANN, askApprovers, BOB, FROM } from './choices.ts';

const logged = (kit, name) => kit.logs.filter(({ event }) => event === name);
const SIMULATED = 'bounce+ann@simulator.amazonses.com';

test.each([
  [
    { diagnostic: `smtp; 550 5.1.1 <${BOB}> unknown` },
    `The email bounced (Permanent/General). ${BOB}: smtp; 550`,
  ],
  [{ kind: 'Permanent/OnAccountSuppressionList' }, 'on a suppression list'],
  [{ kind: 'Transient/MailboxFull' }, 'MailboxFull'],
  [{ kind: 'Transient/General', diagnostic: 'smtp; 550 5.4.4 Invalid domain' }, 'Invalid domain'],
])("a bounce %o fails that recipient's hook once, with no dead letter", async (options, reason) => {
  const { kit, expenses, mailTo } = await askApprovers();
  await kit.bounce(mailTo(BOB)[0], options);
  await kit.bounce(mailTo(BOB)[0], options);

  expect(await expenses.get('e-1')).toMatchObject({
    status: 'waiting',
    hooks: [{ recipient: BOB, status: 'failed', attempts: 1, error: expect.stringContaining(reason) }],
  });
  expect(kit.logs).toMatchObject([{ event: 'bounced', level: 'WARN', id: 'e-1', step: 'ask' }]);
  expect(JSON.stringify(kit.logs)).not.toContain('bob');
});

test('an out-of-office reply is no bounce', async () => {
  const { kit, expenses, mailTo } = await askApprovers();
  await kit.bounce(mailTo(BOB)[0], { kind: 'Transient/General' });

  expect((await expenses.get('e-1')).hooks ?? []).toEqual([]);
  expect(kit.logs).toEqual([]);
});

test("a retry sends the mail again, and only the new mail's bounce counts then", async () => {
  const { kit, expenses, mailTo } = await askApprovers();
  await kit.bounce(mailTo(BOB)[0]);
  await expenses.retry('e-1');
  await kit.settle();
  expect([mailTo(ANN).length, mailTo(BOB).length]).toEqual([1, 2]);

  await kit.bounce(mailTo(BOB)[0]);
  expect((await expenses.get('e-1')).hooks ?? []).toEqual([]);
  await kit.bounce(mailTo(BOB)[1]);
  expect((await expenses.get('e-1')).hooks).toMatchObject([{ status: 'failed', attempts: 2 }]);
});

test('a bounce that comes while its step still runs is kept, in a hook and in a branch, under the longest id', async () => {
  const offer = defineChoice({
    name: 'offer',
    channels: [{ name: 'accept', steps: ['send'] }],
    timeout: { after: '1 day', steps: [] },
    onArmed: 'send',
  });
  const send = async (context) => {
    const before = logged(kit, 'bounced').length;
    await email({ from: FROM, to: SIMULATED }).run(context);
    await expect.poll(() => logged(kit, 'bounced').length).toBe(before + 1);
  };
  const kit = await kitFor(implement(offer, { send }));
  const [offers, id] = [kit.connect(offer), '語'.repeat(200)];
  await offers.start(id);
  await kit.settle();
  await offers.send(id, 'accept');
  await kit.settle();

  const error = expect.stringContaining('user unknown');
  expect(await offers.get(id)).toMatchObject({
    status: 'completed',
    hooks: [{ status: 'failed', attempts: 1, error }],
    steps: [{ status: 'completed', attempts: 1, error }],
  });
  expect(kit.emails).toHaveLength(2);
  expect(logged(kit, 'dead-letter')).toEqual([]);
});

test("a bounce of a branch's mail shows on its step, in the present round or an earlier one, and changes no outcome", async () => {
  const ping = defineChoice({
    name: 'ping',
    channels: [{ name: 'ping', steps: ['tell'] }],
    timeout: { after: '1 day', steps: [] },
    repeat: true,
  });
  const kit = await kitFor(implement(ping, { tell: email({ from: FROM, to: ANN }) }));
  const pings = kit.connect(ping);
  await pings.start('p');
  await pings.send('p', 'ping');
  await kit.settle();
  await kit.bounce(kit.emails[0]);
  await kit.bounce(kit.emails[0]);

  expect(JSON.stringify(await pings.history('p'))).toContain('The email bounced');
  expect(await pings.get('p')).toMatchObject({ status: 'waiting', round: 2 });
  expect(logged(kit, 'bounced')).toMatchObject([{ round: 1, step: 'tell' }]);

  const { kit: other, expenses } = await askApprovers();
  await expenses.skipTimer('e-1');
  await other.settle();
  const { outcome } = await expenses.get('e-1');
  await other.bounce(other.emails.at(-1));
  expect(await expenses.get('e-1')).toMatchObject({
    outcome,
    steps: [{ status: 'completed', error: expect.stringContaining('bounced') }],
  });
});

test('a bounce for an erased flow stores nothing', async () => {
  const { kit, expenses, mailTo } = await askApprovers();
  await expenses.skipTimer('e-1');
  await kit.settle();
  await expenses.erase('e-1');
  await kit.bounce(mailTo(BOB)[0]);

  expect(kit.logs.filter(({ level }) => level !== 'INFO')).toEqual([]);
});

test('a sender on the event queue cannot pass for SES', async () => {
  const { kit, expenses } = await askApprovers();
  const { startedAt } = await expenses.get('e-1');
  const flow = { choice: 'expense', id: 'e-1' };
  const key = hookKey(flow, {
    cause: 'invited',
    step: 'ask',
    round: 1,
    atMs: Date.parse(startedAt),
    seat: 1,
  });
  const tags = tagsFor('deferred-choice', { ...flow, round: 1, isHook: true, key, turn: 1 });
  const mail = { tags: Object.fromEntries(tags.map(({ Name, Value }) => [Name, [Value]])) };
  const event = {
    source: 'aws.ses',
    'detail-type': 'Email Rejected',
    detail: { mail, reject: { reason: 'Bad content' } },
  };

  await new SQSClient({ endpoint: kit.awsEndpoint }).send(
    new SendMessageCommand({ QueueUrl: kit.eventQueueUrl, MessageBody: JSON.stringify(event) }),
  );
  await kit.settle();
  expect((await expenses.get('e-1')).hooks ?? []).toEqual([]);

  await kit.putEvent(event);
  expect((await expenses.get('e-1')).hooks).toMatchObject([
    { error: expect.stringContaining('Bad content') },
  ]);
});
