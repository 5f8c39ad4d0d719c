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
  objection: z.string().optional(),
});

type Round = { input: z.output<typeof Order> };
const isSentBack = ({ input }: Round): boolean => input.objection !== undefined;
const forApprover = { when: (round: Round) => !isSentBack(round), link: true } as const;
const forBuyer = { when: isSentBack, link: true } as const;

export default defineChoice({
  name: 'purchase',
  input: Order,
  recipients: ({ input }) =>
    isSentBack({ input }) ? [input.buyer] : input.approvers.slice(input.approvals, input.approvals + 1),
  channels: [
    { name: 'reject', ...forApprover, payload: Reason, steps: ['tellBuyer'], outcome: 'rejected' },
    { name: 'send-back', ...forApprover, payload: Reason, steps: [] },
    { name: 'approve', ...forApprover, steps: ['orderIfLast'], outcome: 'approved' },
    { name: 'resubmit', ...forBuyer, payload: Amount, prefill: ({ input: { eur } }) => ({ eur }), steps: [] },
  ],
  timeout: { after: '1 week', steps: ['tellBuyer'], outcome: 'unanswered' },
  onInvited: 'ask',
  repeat: ({ input, winner: { channel, payload } }) => {
    if (channel === 'send-back') return { input: { ...input, objection: String(payload.reason) } };
    // A changed order needs every approval again.
    const changed = { ...input, ...payload, approvals: 0, objection: undefined };
    if (channel === 'resubmit') return { input: changed };
    const approvals = input.approvals + 1;
    return channel === 'approve' && approvals < input.approvers.length && { input: { ...input, approvals } };
  },
  page: {
    title: 'Purchase order',
    show: { item: 'Item', eur: { label: 'Amount', currency: 'EUR' }, objection: 'Objection' },
    order: ['approve', 'send-back', 'reject'],
    fields: { eur: 'Amount in euros' },
  },
});
