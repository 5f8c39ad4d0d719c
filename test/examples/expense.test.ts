import { expect, test } from 'vitest';
import { addBusinessDays } from '../../examples/expense/business-days.ts';
import expense from '../../examples/expense/choices.ts';
import steps from '../../examples/expense/steps.ts';
import { kitFor } from '../support/kit.ts';
import { addressOf, answerMail, mailedTo } from './mailbox.ts';

const THURSDAY = '2031-01-02T09:00:00Z';

async function claimed(eur, approvers = ['lead', 'finance', 'legal']) {
  const kit = await kitFor(steps, { now: THURSDAY });
  const expenses = kit.connect(expense);
  const people = { employee: addressOf('employee'), manager: addressOf('manager') };
  await expenses.start('e-1', {
    input: { ...people, purpose: 'Trade fair', eur, approvers: approvers.map(addressOf) },
  });
  await kit.settle();
  return { kit, read: () => kit.settle().then(() => expenses.get('e-1')) };
}

const approversOf = ({ steps }) => steps.find(({ name }) => name === 'pay').output.approvedBy;

test('each approver is mailed a link of their own, and one approval pays 5,000', async () => {
  const { kit, read } = await claimed(5000);
  expect(mailedTo(kit).toSorted()).toEqual(['finance', 'lead', 'legal']);
  expect(new Set(kit.emails.flatMap(({ links }) => links)).size).toBe(3);

  await answerMail(kit, 'finance', 'approve');

  const flow = await read();
  expect(flow.outcome).toBe('approved');
  expect(approversOf(flow)).toEqual([addressOf('finance')]);
  expect(mailedTo(kit).slice(3)).toEqual(['employee']);
});

test('a cent more needs two people, and one who approves twice is one', async () => {
  const { kit, read } = await claimed(5000.01);
  await answerMail(kit, 'legal', 'approve');
  await answerMail(kit, 'legal', 'approve');
  expect(await read()).toMatchObject({ status: 'waiting' });

  await answerMail(kit, 'lead', 'approve');

  expect(approversOf(await read())).toEqual(['legal', 'lead'].map(addressOf));
});

test('one rejection ends it despite an approval, and the employee is told the reason', async () => {
  const { kit, read } = await claimed(7200);
  await answerMail(kit, 'lead', 'approve');
  expect(await answerMail(kit, 'legal', 'reject', { reason: '  ' })).toMatchObject({ status: 422 });

  await answerMail(kit, 'legal', 'reject', { reason: 'No receipt' });

  expect(await read()).toMatchObject({ outcome: 'rejected', winner: { by: addressOf('legal') } });
  expect(kit.emails.at(-1)).toMatchObject({
    to: [addressOf('employee')],
    subject: 'Expense claim: Rejected',
    text: expect.stringContaining('No receipt'),
  });
});

test('the silent are reminded on Saturday, and the manager is invited on Tuesday and can decide', async () => {
  const { kit, read } = await claimed(7200);
  await answerMail(kit, 'lead', 'approve');

  await kit.advance('2 days');
  expect(mailedTo(kit).slice(3).toSorted()).toEqual(['finance', 'legal']);
  await kit.advance('71 hours');
  expect(mailedTo(kit)).not.toContain('manager');
  await kit.advance('1 hour');
  await answerMail(kit, 'manager', 'approve');

  expect(approversOf(await read())).toEqual(['lead', 'manager'].map(addressOf));
});

test('a claim that nobody answers expires, and a manager who is an approver is not invited again', async () => {
  const { kit, read } = await claimed(80, ['manager']);

  await kit.advance('2 weeks');

  expect(await read()).toMatchObject({ outcome: 'expired', recipients: [{ name: addressOf('manager') }] });
  expect(mailedTo(kit)).toEqual(['manager', 'manager', 'employee']);
});

test('a large claim with one approver is refused with the cause', async () => {
  await expect(claimed(7200, ['lead'])).rejects.toThrow(/quorum of "approve" is 2/);
});

test.each([
  ['Monday', '2031-01-06', '2031-01-09'],
  ['Wednesday', '2031-01-08', '2031-01-13'],
  ['Saturday', '2031-01-11', '2031-01-15'],
])('three business days from a %s', (_day, from, expected) => {
  expect(addBusinessDays(new Date(from), 3)).toEqual(new Date(expected));
});

test("an employee's claims are found by their tag, however the address was written", async () => {
  const { kit } = await claimed(10);
  const input = { purpose: 'Taxi', eur: 9, approvers: [addressOf('lead')], manager: addressOf('manager') };
  for (const [id, name] of Object.entries({ 'e-2': 'Employee', 'e-3': 'other' }))
    await kit.connect(expense).start(id, { input: { ...input, employee: addressOf(name) } });
  await kit.settle();

  const { items } = await kit.connect(expense).list({ tag: `employee:${addressOf('employee')}` });

  expect(items.map(({ id }) => id)).toEqual(['e-2', 'e-1']);
});
