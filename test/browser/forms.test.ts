import { expect, test } from 'vitest';
import * as z from 'zod';
import { waitingOn } from '../links/pages.ts';
import { audit, useBrowser } from './browser.ts';

const newPage = useBrowser();
const Note = z.object({ note: z.string().max(5).optional(), code: z.string().max(9).optional() });
const Everything = z.object({
  reason: z.string().min(3).describe('In your own words.'),
  amount: z.number().min(0).max(5000),
  urgent: z.boolean(),
  month: z.enum(['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug']),
  extras: z.array(z.enum(['hotel', 'train'])),
  day: z.iso.date(),
  start: z.iso.datetime().optional(),
  contact: z.email(),
});

test('every control is filled in without JavaScript, and a fault keeps them all', async () => {
  const poll = await waitingOn({ page: { timeZone: 'Europe/Berlin' } }, { payload: Everything });
  const page = await newPage({ javaScriptEnabled: false, viewport: { width: 320, height: 600 } });
  await page.goto(poll.pageUrl);

  const texts = { Amount: '1.299,5', Day: '2027-03-01', Start: '2027-03-01T09:30', Contact: 'a@example.com' };
  for (const [label, text] of Object.entries(texts)) await page.getByLabel(label).fill(text);
  for (const label of ['No', 'train']) await page.getByLabel(label, { exact: true }).check();
  await page.getByLabel('Month').selectOption('Mar');
  await page.getByRole('button').click();
  await page.getByText('This is required.').waitFor();
  await page.locator('textarea:focus').waitFor();
  await page.keyboard.type('Trade fair');
  await page.getByRole('button').click();

  await page.getByRole('heading', { name: 'Answer recorded' }).waitFor();
  expect(await poll.payload()).toEqual({
    reason: 'Trade fair',
    amount: 1299.5,
    urgent: false,
    month: 'Mar',
    extras: ['train'],
    day: '2027-03-01',
    start: '2027-03-01T08:30:00Z',
    contact: 'a@example.com',
  });
});

test('a person picks an answer, may pick another, and Enter confirms only the one that is picked', async () => {
  const channels = ['accept', 'reject'].map((name) => ({ name, payload: Note, steps: [], link: true }));
  const { world, pageUrl } = await waitingOn({ channels });
  const page = await newPage({ javaScriptEnabled: false });
  await page.goto(pageUrl);

  await page.getByRole('button', { name: 'Accept…' }).click();
  await page.getByRole('link', { name: 'Choose another answer' }).click();
  await page.getByRole('button', { name: 'Reject…' }).click();
  await page.getByText('You are about to answer “Reject”').waitFor();
  expect(await page.getByRole('button').allInnerTexts()).toEqual(['Reject']);
  expect(await world.history('poll/p-1')).toEqual([]);
  await page.getByLabel('Code').fill('A7');
  await page.keyboard.press('Enter');

  await page.getByRole('heading', { name: 'Answer recorded' }).waitFor();
  expect(await world.history('poll/p-1')).toMatchObject([{ channel: 'reject', payload: { code: 'A7' } }]);
});

test("an approver changes a tool call's arguments, and the rest comes back exactly", async () => {
  const Call = z.object({
    args: z.object({
      table: z.string().max(40),
      limit: z.int(),
      where: z.record(z.string(), z.unknown()).nullable(),
      script: z.string(),
      label: z.string().max(40),
      marker: z.string(),
      ratio: z.number(),
      dryRun: z.boolean().optional(),
      before: z.iso.datetime({ offset: true }),
      after: z.iso.datetime(),
      copyTo: z.object({ bucket: z.string().max(40), isPublic: z.boolean().default(false) }).optional(),
    }),
  });
  const args = {
    table: 'users',
    limit: 1000,
    where: null,
    script: '\n  begin;\r\ncommit;\n',
    label: ' two\nlines',
    marker: 'a\u0000\u202eb',
    ratio: 0.1 + 0.2,
    before: '2027-01-01T09:00:07.123+05:30',
    after: '2027-10-31T00:30:00.000Z',
  };
  const channel = { payload: Call, prefill: ({ input }) => input };
  const poll = await waitingOn({ input: Call, page: { timeZone: 'Europe/Berlin' } }, channel, { args });
  const page = await newPage();
  await page.goto(poll.link);

  await page.getByLabel('Limit').fill('10');
  await page.getByLabel('Where').fill('{ id: 7 }');
  await page.getByRole('button').click();
  await page.getByText('This is not valid JSON.').waitFor();
  await audit(page, 'Poll');
  await page.getByLabel('Where').fill('{ "id": 7 }');
  await page.getByRole('button').click();

  await audit(page, 'Answer recorded');
  expect(await poll.payload()).toEqual({ args: { ...args, limit: 10, where: { id: 7 } } });
});

test('an Arabic page with a dark logo and a white brand colour is legible in every state', async () => {
  const logo = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><circle cx="45" cy="15" r="14"/></svg>')}`;
  const { world, recipients } = await waitingOn({
    recipients: ['first', 'second', 'third'],
    channels: [
      { name: 'reject', payload: Everything, steps: [], link: true },
      { name: 'approve', quorum: 2, steps: [], link: true },
    ],
    page: {
      language: 'ar',
      title: 'طلب مصروفات',
      answers: { approve: 'موافقة', reject: 'رفض' },
      brand: { logo, color: '#ffffff' },
      returnUrl: 'https://example.com/',
    },
  });
  const page = await newPage();
  const styleOf = (selector, property) =>
    page
      .locator(selector)
      .first()
      .evaluate((element, name) => getComputedStyle(element)[name], property);

  await page.goto(recipients[0].pageUrl);
  await audit(page, 'طلب مصروفات');
  await page.getByRole('button', { name: 'رفض…' }).click();
  await page.getByRole('button', { name: 'رفض', exact: true }).click();
  await page.getByRole('alert').waitFor();
  await audit(page, 'طلب مصروفات');
  expect(await styleOf('main', 'direction')).toBe('rtl');
  expect(await styleOf('img', 'backgroundColor')).toBe('rgb(255, 255, 255)');
  await page.emulateMedia({ colorScheme: 'light' });
  expect(await styleOf('button', 'border')).toBe('1px solid rgb(133, 140, 155)');

  await page.getByRole('link', { name: 'Choose another answer' }).click();
  await page.getByRole('button', { name: 'موافقة' }).click();
  await audit(page, 'Answer recorded');
  await world.request('PATCH', '/flows/poll/p-1', { invite: 'deputy', replaces: 'second' });
  await page.goto(recipients[1].pageUrl);
  await audit(page, 'This link no longer works');
});
