import { defineChoice } from 'deferred-choice';
import * as z from 'zod';

const Note = z.strictObject({ note: z.string().optional() });

export default defineChoice({
  name: 'offer',
  input: z.strictObject({ customer: z.string().optional(), summary: z.string().optional() }),
  // In priority order: of an accept and a reject that are ready together, the accept wins.
  channels: [
    { name: 'accept', payload: Note, steps: ['fulfillOffer'], outcome: 'accepted', link: true },
    { name: 'reject', payload: Note, steps: ['closeRejectedOffer'], outcome: 'rejected', link: true },
  ],
  timeout: { after: '3 days', steps: ['expireOffer'], outcome: 'expired' },
  page: { title: 'Your offer', weights: { accept: 'primary' }, show: { summary: 'Offer', customer: 'For' } },
});
