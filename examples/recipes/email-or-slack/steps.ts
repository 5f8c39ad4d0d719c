import { implement } from 'deferred-choice';
import { email } from 'deferred-choice/email';
import { slackMessage } from 'deferred-choice/slack';
import release from './choices.ts';

export default implement(release, {
  ask: slackMessage(),
  remind: email({ from: 'releases@example.com' }),
});
