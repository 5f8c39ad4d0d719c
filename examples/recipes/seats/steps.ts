import { implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import seats from './choices.ts';

const from = 'workshops@example.com';

export default implement(seats, {
  invite: email({ from }),
  confirm: email({ from, subject: 'Your seat is booked' }),
});
