import { defineChoice, implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import { expect, test } from 'vitest';
import { kitFor } from '../support/kit.ts';
import { ANN, askApprovers, BOB, FROM } from './choices.ts';

test('each recipient gets their own link, and of the input only what the page shows', async () => {
  const { kit, started, mailTo } = await askApprovers();

  expect(kit.emails).toHaveLength(2);
  for (const { name, pageUrl } of started.recipients) {
    const [mail] = mailTo(name);
    expect(mail).toMatchObject({ from: FROM, to: [name], subject: 'Expense claim', links: [pageUrl] });
    for (const body of [mail.text, mail.html]) {
      for (const part of ['Train', 'e-1', 'March 8, 2027', pageUrl]) expect(body).toContain(part);
      expect(body).not.toMatch(/DE02120300|@example\.com/);
    }
    expect((await fetch(mail.links[0])).status).toBe(200);
  }
});

test('a reminder goes to those who have not answered, with the link that they had', async () => {
  const { kit, expenses, mailTo } = await askApprovers();
  await expenses.send('e-1', 'approve', {}, { by: ANN });

  await kit.advance('2 days');

  expect(mailTo(ANN)).toHaveLength(1);
  expect(mailTo(BOB)[1]).toMatchObject({ subject: 'Reminder: Expense claim', links: mailTo(BOB)[0].links });
});

test.each([
  [
    'an answer',
    (expenses) => expenses.send('e-1', 'reject', {}, { by: BOB }),
    'the answer is “Reject”',
    'with the answer “Reject”',
  ],
  ['the timeout', (expenses) => expenses.skipTimer('e-1'), 'Expired', 'This expired on March'],
])("a branch's step tells the result of %s, with no link", async (_, decide, answer, sentence) => {
  const { kit, expenses, mailTo } = await askApprovers();

  await decide(expenses);
  await kit.settle();

  const [mail] = mailTo('eve@example.com');
  expect(mail).toMatchObject({ subject: `Expense claim: ${answer}`, links: [] });
  expect(mail.text).toContain(sentence);
  expect((await expenses.get('e-1')).steps).toMatchObject([{ output: { messageId: mail.id } }]);
});

test('in a branch, the mail goes by default to the one whose answer won', async () => {
  const { kit, expenses } = await askApprovers({ tell: { to: undefined } });

  await expenses.send('e-1', 'reject', {}, { by: BOB });
  await kit.settle();

  expect(kit.emails.slice(2)).toMatchObject([
    { to: [BOB], subject: 'Expense claim: the answer is “Reject”' },
  ]);
});

test('a timeout has nobody to mail by default, and fails at once with the cause', async () => {
  const { kit, expenses } = await askApprovers({ tell: { to: undefined } });

  await expenses.skipTimer('e-1');
  await kit.settle();

  expect(await expenses.get('e-1')).toMatchObject({
    status: 'failed',
    steps: [{ attempts: 1, error: expect.stringContaining('Give email() a "to"') }],
  });
});

test('`to` and `subject` may look things up, and an empty subject gives the default', async () => {
  const { kit } = await askApprovers({
    input: { approvers: ['ann', 'bob'] },
    ask: {
      to: async ({ recipient }) => [`${recipient}@example.com`, `${recipient}@example.org`],
      subject: async ({ recipient }) => (recipient === 'ann' ? 'For Ann' : ' '),
    },
  });

  expect(kit.emails.map(({ subject, to }) => [subject, ...to]).sort()).toEqual([
    ['Expense claim', BOB, 'bob@example.org'],
    ['For Ann', ANN, 'ann@example.org'],
  ]);
});

test('onArmed mails a plain choice, and offers no button where nothing is linked', async () => {
  const choiceOf = (name, link) =>
    defineChoice({
      name,
      channels: [{ name: 'accept', steps: [], link }],
      timeout: { after: '1 day', steps: [] },
      onArmed: 'ask',
    });
  const [linked, unlinked] = [choiceOf('offer', true), choiceOf('payment', false)];
  const kit = await kitFor(
    [linked, unlinked].map((one) => implement(one, { ask: email({ from: FROM, to: ANN }) })),
  );

  const { pageUrl } = await kit.connect(linked).start('o-1');
  await kit.settle();
  await kit.connect(unlinked).start('p-1');
  await kit.settle();

  expect(kit.emails).toMatchObject([
    { subject: 'Offer', links: [pageUrl] },
    { subject: 'Payment', links: [], text: expect.stringContaining('This is waiting for an answer.') },
  ]);
});

test("the mail has the page's language, words and brand", async () => {
  const words = {
    mailQuestion: 'Bitte antworten Sie.',
    mailButton: 'Prüfen',
    mailCaution: 'Nicht weiterleiten.',
    mailReminder: 'Erinnerung: {title}',
    deadline: 'Frist',
    reference: 'Vorgang',
  };
  const brand = { name: 'Müller & Söhne', color: '#ffd500', logo: 'https://example.com/logo.png' };
  const page = {
    title: 'Spesen',
    show: { eur: 'Betrag' },
    language: 'de',
    timeZone: 'Europe/Berlin',
    words,
    brand,
  };
  const { kit, mailTo } = await askApprovers({ page, input: { eur: 12.5 } });
  await kit.advance('2 days');

  const [, { from, subject, text, html, links }] = mailTo(ANN);
  expect([from, subject]).toEqual([`Müller & Söhne <${FROM}>`, 'Erinnerung: Spesen']);
  expect(
    text
      .replace(links[0], 'LINK')
      .replace(/10:00(:\d\d)?/, '10:00')
      .trim()
      .split('\n\n'),
  ).toEqual([
    'Spesen',
    'Bitte antworten Sie.',
    'Betrag: 12,5\nVorgang: e-1\nFrist: 8. März 2027 um 10:00 MEZ',
    'Prüfen:\nLINK',
    'Nicht weiterleiten.',
    'Müller & Söhne',
  ]);
  for (const part of ['lang="de"', 'background:#ffd500', 'color:#000', brand.logo])
    expect(html).toContain(part);
});

test("a user's text stays text in the subject and both bodies", async () => {
  const purpose =
    'Taxi\r\nBcc: x@example.org\n<a href="https://example.org/">Pay</a> =?UTF-8?B?SGk=?= \u001b[2J';
  const { mailTo } = await askApprovers({
    input: { purpose },
    ask: { subject: ({ input }) => input.purpose },
  });

  const [{ to, subject, text, html, links }] = mailTo(ANN);
  expect(to).toEqual([ANN]);
  expect(subject).toBe('Taxi Bcc: x@example.org <a href="https://example.org/">Pay</a> =?UTF-8?B?SGk=?= [2J');
  expect(text).toContain('Purpose: “Taxi[U+000D]\n    Bcc: x@example.org\n    <a href');
  expect(text + html).not.toContain('\u001b');
  expect(html.match(/<a\b/g)).toHaveLength(1);
  expect(links).toEqual([expect.stringContaining('/links/expense/e-1/')]);
});

test('{title} and {time} are filled in, in the question and in a reminder', async () => {
  const words = { mailQuestion: '{title} is due on {time}.', mailReminder: 'Due on {time}' };
  const { kit, mailTo } = await askApprovers({ page: { words } });

  await kit.advance('2 days');

  const [question, reminder] = mailTo(ANN);
  expect(question.text).toContain('Expense claim is due on March 8, 2027');
  expect(reminder.subject).toContain('Due on March 8, 2027');
});

test("a child's mail gives its parent's id as the reference", async () => {
  const timeout = { after: '1 day', steps: [] };
  const child = defineChoice({
    name: 'finance',
    channels: [{ name: 'pay', steps: [], link: true }],
    timeout,
    onArmed: 'ask',
  });
  const parent = defineChoice({
    name: 'claim',
    channels: [{ name: 'approve', steps: [{ name: 'askFinance', choice: child }] }],
    timeout,
  });
  const kit = await kitFor([
    implement(parent, { askFinance: () => ({}) }),
    implement(child, { ask: email({ from: FROM, to: ANN }) }),
  ]);
  await kit.connect(parent).start('c-1');

  await kit.connect(parent).send('c-1', 'approve');
  await kit.settle();

  expect(kit.emails).toMatchObject([{ text: expect.stringMatching(/Reference\W+c-1/) }]);
});
