import { defineChoice } from 'deferred-choice';
import * as z from 'zod';
import { addBusinessDays } from './business-days.ts';

const Claim = z.strictObject({
  // A tag is compared exactly, so one spelling lets an erasure find all of a person's claims.
  employee: z.email().toLowerCase(),
  purpose: z.string().trim().min(1),
  eur: z.number().positive(),
  approvers: z.array(z.email()),
  manager: z.email(),
});
const Reason = z.strictObject({ reason: z.string().trim().min(1).max(150) });

export default defineChoice({
  name: 'expense',
  input: Claim,
  recipients: ({ input }) => input.approvers,
  tags: ({ input }) => ({ employee: input.employee }),
  channels: [
    { name: 'reject', payload: Reason, steps: ['tellWhy'], outcome: 'rejected', link: true },
    {
      name: 'approve',
      quorum: ({ input }) => (input.eur > 5000 ? 2 : 1),
      steps: ['pay', 'tellEmployee'],
      outcome: 'approved',
      link: true,
    },
  ],
  timeout: { after: '2 weeks', steps: ['tellEmployee'], outcome: 'expired' },
  onInvited: 'ask',
  reminders: [
    { after: '2 days', step: 'ask', perRecipient: true },
    { at: ({ armedAt }) => addBusinessDays(armedAt, 3), step: 'escalate' },
  ],
  page: {
    title: 'Expense claim',
    show: { employee: 'From', purpose: 'For', eur: { label: 'Amount', currency: 'EUR' } },
    order: ['approve', 'reject'],
    weights: { approve: 'primary', reject: 'danger' },
  },
});
