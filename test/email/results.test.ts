import { defineChoice, implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { submit } from '../links/pages.ts';
import { kitFor } from '../support/kit.ts';
import { ANN, askApprovers, BOB, FROM } from './choices.ts';

async function claiming(page = {}, tell = {}) {
  const claim = defineChoice({
    name: 'claim',
    recipients: [ANN],
    channels: [
      {
        name: 'reject',
        payload: z.object({ reason: z.string() }),
        steps: ['tell', 'confirm'],
        outcome: 'rejected',
        link: true,
      },
    ],
    timeout: { after: '1 day', steps: [] },
    page,
  });
  const kit = await kitFor(
    implement(claim, { tell: email({ from: FROM, to: BOB, ...tell }), confirm: email({ from: FROM }) }),
  );
  const claims = kit.connect(claim);
  const [{ pageUrl }] = (await claims.start('c-1')).recipients;
  const mailsAfter = async (answering) => {
    await answering;
    await kit.settle();
    return kit.emails;
  };
  return {
    claims,
    byLink: () => mailsAfter(submit(pageUrl, { reason: 'No receipt' })),
    byProgram: () => mailsAfter(claims.send('c-1', 'reject', { reason: 'No receipt' }, { by: ANN })),
  };
}

test("a result's mail has the outcome in words, and what the winner wrote", async () => {
  const [{ subject, text, html }] = await (await claiming()).byLink();

  expect(subject).toBe('Claim: Rejected');
  expect(text).toContain('Sent with the answer:\n    • Reason: No receipt');
  expect(html).toContain('No receipt');
});

test.each([
  ['byProgram', undefined, false],
  ['byProgram', true, true],
  ['byLink', false, false],
])('an answer %s with showAnswer %s is in the mail: %s', async (way, showAnswer, isShown) => {
  const [{ text, html }] = await (await claiming({}, { showAnswer }))[way]();

  expect([text, html].map((body) => body.includes('No receipt'))).toEqual([isShown, isShown]);
});

test("a choice's own words for an outcome tell the decider from other readers", async () => {
  const reject = { title: 'Not paid', text: 'It was turned down.', decider: 'You turned it down.' };

  expect(await (await claiming({ outcomes: { reject } })).byLink()).toMatchObject([
    { to: [BOB], subject: 'Claim: Not paid', text: expect.stringContaining(reject.text) },
    { to: [ANN], subject: 'Claim: Not paid', text: expect.stringContaining(reject.decider) },
  ]);
});

test.each([[[]], ['']])('a result to %j has nothing to send, and its branch goes on', async (nobody) => {
  const { claims, byLink } = await claiming({}, { to: () => nobody });

  expect(await byLink()).toMatchObject([{ to: [ANN] }]);
  expect(await claims.get('c-1')).toMatchObject({
    status: 'completed',
    steps: [{ output: { messageId: '' } }, {}],
  });
});

test('a question to nobody fails its hook', async () => {
  const { expenses } = await askApprovers({ ask: { to: () => [] } });

  expect(await expenses.get('e-1')).toMatchObject({ hookFailed: true });
});

test('a value that does not fit is left out whole, and the mail says so', async () => {
  const { mailTo } = await askApprovers({
    page: { show: { items: 'Items', purpose: 'Purpose' } },
    input: { items: Array.from({ length: 2000 }, (_, index) => `item ${index}`) },
  });

  const [{ text, html, links }] = mailTo(ANN);
  for (const body of [text, html]) {
    expect(body).toMatch(/Read it all on the page.*Items.*\(too long to show here\).*Train/s);
    expect(body).not.toContain('item 0');
  }
  expect(await (await fetch(links[0])).text()).toContain('item 1999');
});

test("the button's cell has the colour and the padding, which Outlook ignores on a link", async () => {
  const { mailTo } = await askApprovers();

  expect(mailTo(ANN)[0].html).toMatch(/<td [^>]*bgcolor="#1f5fd1"[^>]*mso-padding-alt:13px[^>]*><a /);
});
