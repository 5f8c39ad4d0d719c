import { defineChoice } from 'deferred-choice';
import * as z from 'zod';

const Amount = z.strictObject({ eur: z.number().positive() });
const Reason = z.strictObject({ reason: z.string().min(1) });

// Each round's input passes this schema again, so it also holds what the rounds add.
const Order = Amount.extend({
  item: z.string(),
  buyer: z.email(),
  approvers: z.array(z.email()).min(1).max(4),
  approvals: z.int().min(0).default(0),
  sentBackFor: z.string().optional(),
});

type Round = { input: z.output<typeof Order> };
const isWithBuyer = ({ input }: Round): boolean => input.sentBackFor !== undefined;
const isWithApprover = (round: Round): boolean => !isWithBuyer(round);

export default defineChoice({
  name: 'purchase',
  input: Order,
  recipients: ({ input }) =>
    isWithBuyer({ input }) ? [input.buyer] : input.approvers.slice(input.approvals, input.approvals + 1),
  channels: [
    {
      name: 'reject',
      when: isWithApprover,
      payload: Reason,
      steps: ['tellBuyer'],
      outcome: 'rejected',
      link: true,
    },
    { name: 'send-back', when: isWithApprover, payload: Reason, steps: [], link: true },
    { name: 'approve', when: isWithApprover, steps: ['orderIfLast'], outcome: 'approved', link: true },
    {
      name: 'resubmit',
      when: isWithBuyer,
      payload: Amount,
      prefill: ({ input }) => ({ eur: input.eur }),
      steps: [],
      link: true,
    },
  ],
  timeout: { after: '1 week', steps: ['tellBuyer'], outcome: 'unanswered' },
  onInvited: 'ask',
  repeat: ({ input, winner: { channel, payload } }) => {
    if (channel === 'send-back') return { input: { ...input, sentBackFor: String(payload.reason) } };
    // A changed order needs every approval again.
    if (channel === 'resubmit')
      return { input: { ...input, ...payload, approvals: 0, sentBackFor: undefined } };
    const approvals = input.approvals + 1;
    return channel === 'approve' && approvals < input.approvers.length && { input: { ...input, approvals } };
  },
  page: {
    title: 'Purchase order',
    order: ['approve', 'send-back', 'reject'],
    weights: { approve: 'primary', resubmit: 'primary', reject: 'danger' },
    show: { item: 'Item', eur: 'Amount', sentBackFor: 'Sent back because' },
  },
});
