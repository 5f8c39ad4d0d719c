import { App, Stack } from 'aws-cdk-lib';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { DeferredChoice } from 'deferred-choice/cdk';

export const app = new App();
const stack = new Stack(app, 'Releases');

const releases = new DeferredChoice(stack, 'Choices', {
  choices: 'examples/recipes/email-or-slack/choices.ts',
  steps: 'examples/recipes/email-or-slack/steps.ts',
  // After the first deploy, put the Slack app's values in these.
  secrets: {
    SLACK_BOT_TOKEN: new Secret(stack, 'BotToken'),
    SLACK_SIGNING_SECRET: new Secret(stack, 'SigningSecret'),
  },
});
releases.grantSendEmail('example.com');
