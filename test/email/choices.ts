import { defineChoice, implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import * as z from 'zod';
import { kitFor } from '../support/kit.ts';

export const FROM = 'expenses@example.com';
export const [ANN, BOB] = ['ann@example.com', 'bob@example.com'];

/** Starts the flow e-1, which mails its approvers when asked and after two days, and the employee at the end. */
export async function askApprovers({
  input = {},
  page = {},
  ask = {},
  tell = {},
  setup = undefined,
  retention = undefined,
} = {}) {
  const expense = defineChoice({
    name: 'expense',
    input: z.looseObject({}),
    recipients: ({ input }) => input.approvers,
    channels: [
      { name: 'reject', steps: ['tell'], link: true },
      { name: 'approve', quorum: 'all', steps: ['tell'], link: true },
    ],
    timeout: { after: '1 week', steps: ['tell'] },
    onInvited: 'ask',
    reminders: [{ after: '2 days', step: 'ask', perRecipient: true }],
    page: { title: 'Expense claim', show: { purpose: 'Purpose' }, ...page },
  });
  const steps = implement(expense, {
    ask: email({ from: FROM, ...ask }),
    tell: email({ from: FROM, to: ({ input }) => input.employee, ...tell }),
  });
  const kit = await kitFor(steps, { now: '2027-03-01T09:00:00Z', setup, retention });
  const expenses = kit.connect(expense);
  const claim = {
    approvers: [ANN, BOB],
    employee: 'eve@example.com',
    purpose: 'Train',
    iban: 'DE02120300',
    ...input,
  };
  const started = await expenses.start('e-1', { input: claim });
  await kit.settle();
  const mailTo = (address) => kit.emails.filter(({ to }) => to.includes(address));
  return { kit, expenses, started, mailTo };
}
