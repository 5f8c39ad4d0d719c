import { implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import expense from './choices.ts';

const from = 'expenses@example.com';

export default implement(expense, {
  ask: email({ from }),
  escalate: ({ id, input, flows }) => flows.invite(expense, id, { recipient: input.manager }),
  // `key` is the same on every attempt, so a payment made under it is made once.
  pay: ({ key, responses }) => ({ paymentId: key, approvedBy: responses.map(({ by }) => by) }),
  tellEmployee: email({ from, to: ({ input }) => input.employee }),
  tellWhy: email({
    from,
    to: ({ input }) => input.employee,
    showAnswer: true,
  }),
});
