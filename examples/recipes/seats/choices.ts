import { defineChoice } from 'deferred-choice';
import * as z from 'zod';

const BOOKED = 'Your seat is booked.';

export default defineChoice({
  name: 'seats',
  input: z.strictObject({ workshop: z.string(), people: z.array(z.email()) }),
  recipients: ({ input }) => input.people,
  // The third answer closes the round, so a fourth loses.
  channels: [{ name: 'take', quorum: 3, steps: [], outcome: 'full', link: true }],
  timeout: { after: '2 days', steps: [], outcome: 'not-full' },
  onInvited: 'invite',
  onCounted: 'confirm',
  page: {
    title: 'Three seats are free',
    show: { workshop: 'Workshop' },
    answers: { take: 'Take a seat' },
    outcomes: {
      take: { counted: BOOKED, decider: BOOKED, others: 'All three seats were taken by {time}.' },
      timeout: {
        title: 'Booking has closed',
        text: 'Booking closed on {time}. If you took a seat, it is yours.',
      },
    },
  },
});
