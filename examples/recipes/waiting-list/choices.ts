import { defineChoice } from 'deferred-choice';
import * as z from 'zod';

export default defineChoice({
  name: 'waiting-list',
  input: z.strictObject({ course: z.string(), people: z.array(z.email()).min(1) }),
  // Round 1 asks the first person, round 2 the second, and so on.
  recipients: ({ input, round }) => input.people.slice(round - 1, round),
  channels: [
    { name: 'take', steps: ['welcome'], outcome: 'filled', link: true },
    { name: 'pass', steps: [], outcome: 'unfilled', link: true },
  ],
  timeout: { after: '1 day', steps: [], outcome: 'unfilled' },
  onInvited: 'offer',
  repeat: ({ input, round, outcome }) => outcome === 'unfilled' && round < input.people.length,
  page: {
    title: 'A place is free',
    show: { course: 'Course' },
    outcomes: { take: { decider: 'The place is yours.' } },
  },
});
