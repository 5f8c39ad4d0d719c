import { defineChoice } from 'deferred-choice';
import * as z from 'zod';

export default defineChoice({
  name: 'shift',
  input: z.strictObject({ route: z.string(), drivers: z.array(z.email()) }),
  recipients: ({ input }) => input.drivers,
  channels: [
    { name: 'take', steps: ['confirm'], outcome: 'filled', link: true },
    { name: 'decline', quorum: 'all', steps: ['tellDispatch'], outcome: 'unfilled', link: true },
  ],
  timeout: { after: '4 hours', steps: ['tellDispatch'], outcome: 'unfilled' },
  onInvited: 'offer',
  page: {
    title: 'Open shift',
    show: { route: 'Route' },
    outcomes: {
      take: { decider: 'The shift is yours.', others: 'Somebody else took this shift.' },
      decline: {
        counted: 'The shift is still offered to the other drivers.',
        text: 'Nobody took this shift.',
      },
    },
  },
});
