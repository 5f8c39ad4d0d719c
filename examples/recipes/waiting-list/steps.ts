import { implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import waitingList from './choices.ts';

const from = 'courses@example.com';

export default implement(waitingList, {
  offer: email({ from }),
  welcome: email({ from, subject: 'The place is yours' }),
});
