import { expect, test } from 'vitest';
import expense from '../../examples/expense/choices.ts';
import steps from '../../examples/expense/steps.ts';
import { addressOf, answerMail } from '../examples/mailbox.ts';
import { kitFor } from '../support/kit.ts';
import { audit, useBrowser } from './browser.ts';

const PHONE = { width: 320, height: 640 };
const MAX_TABS = 10;
const newPage = useBrowser();

async function claimed() {
  const kit = await kitFor(steps);
  const expenses = kit.connect(expense);
  const people = { employee: addressOf('employee'), manager: addressOf('manager') };
  const approvers = ['lead', 'finance', 'legal'].map(addressOf);
  await expenses.start('e-1', { input: { ...people, approvers, purpose: 'Trade fair', eur: 7200.5 } });
  await kit.settle();
  return { kit, expenses };
}

async function tabTo(page, control) {
  await control.waitFor();
  for (let presses = 0; presses < MAX_TABS; presses++) {
    await page.keyboard.press('Tab');
    if (await control.evaluate((element) => element.matches(':focus'))) return;
  }
  throw new Error(`The keyboard does not reach ${control}.`);
}

async function press(page, role, name) {
  await tabTo(page, page.getByRole(role, { name }));
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
  expect(await widthOf(page)).toBe(PHONE.width);
}

const widthOf = (page) => page.evaluate('document.documentElement.scrollWidth');

/** Opens this person's mail on a small phone, and follows its link. */
async function openMail(kit, name) {
  const page = await newPage({ viewport: PHONE });
  await page.setContent(kit.emails.find(({ to }) => to.includes(addressOf(name))).html);
  expect(await page.innerText('body')).toMatch(/Trade fair.*7,200\.5/s);
  expect(await widthOf(page)).toBe(PHONE.width);
  await press(page, 'link', /./);
  return page;
}

test('an expense goes from two mails to approved, by keyboard on a small phone', async () => {
  const { kit, expenses } = await claimed();

  const first = await openMail(kit, 'lead');
  await press(first, 'button', 'Approve');
  expect(await first.innerText('main')).toContain('More answers are needed');
  expect(await expenses.get('e-1')).toMatchObject({ status: 'waiting' });
  const second = await openMail(kit, 'finance');
  await press(second, 'button', 'Approve');
  expect(await second.innerText('main')).toContain('Your answer decided this.');

  expect(await expenses.result('e-1')).toMatchObject({
    outcome: 'approved',
    steps: [{ output: { approvedBy: ['lead', 'finance'].map(addressOf) } }, { name: 'tellEmployee' }],
  });
  const late = await openMail(kit, 'legal');
  expect(await late.innerText('main')).toMatch(/Somebody else decided this on .*“Approve”/);
  expect(await late.getByRole('button').count()).toBe(0);
  expect(await late.content()).not.toMatch(/lead@|finance@/);
});

test('an expense goes from a mail to rejected, by keyboard on a small phone', async () => {
  const { kit, expenses } = await claimed();
  const page = await openMail(kit, 'legal');

  await press(page, 'button', 'Reject…');
  await audit(page, 'Expense claim');
  await page.setViewportSize(PHONE);
  await tabTo(page, page.getByLabel('Reason'));
  await page.keyboard.type('No receipt');
  await press(page, 'button', 'Reject');

  expect(await expenses.result('e-1')).toMatchObject({
    outcome: 'rejected',
    winner: { by: addressOf('legal'), via: 'link', payload: { reason: 'No receipt' } },
  });
  expect(kit.emails.at(-1)).toMatchObject({
    to: [addressOf('employee')],
    subject: 'Expense claim: Rejected',
    text: expect.stringContaining('No receipt'),
  });
  await audit(page, 'Answer recorded');
});

test('the first page has no box to type in, Enter decides nothing, and Approve comes first and stands out', async () => {
  const { kit, expenses } = await claimed();
  const page = await openMail(kit, 'lead');

  await page.keyboard.type('Looks good');
  await page.keyboard.press('Enter');

  await audit(page, 'Expense claim');
  expect(await page.getByRole('textbox').count()).toBe(0);
  const buttons = page.getByRole('button');
  expect(await buttons.allInnerTexts()).toEqual(['Approve', 'Reject…']);
  const colors = await buttons.evaluateAll((all) =>
    all.map((each) => getComputedStyle(each).backgroundColor),
  );
  expect(colors[0]).not.toBe(colors[1]);
  expect(await expenses.history('e-1')).toEqual([]);
});

test('a reason that is sent with Approve approves nothing, and is given back', async () => {
  const { kit, expenses } = await claimed();

  const { status, page } = await answerMail(kit, 'lead', 'approve', { reason: 'Only 10,000 of it' });

  expect(status).toBe(422);
  expect(page).toMatch(/was not recorded.*What you sent.*Only 10,000 of it/s);
  expect(await expenses.history('e-1')).toEqual([]);
});
