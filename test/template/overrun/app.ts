import { App, Stack } from 'aws-cdk-lib';
import { DeferredChoice } from 'deferred-choice/cdk';

export const app = new App();

new DeferredChoice(new Stack(app, 'Shop'), 'Offers', {
  choices: 'test/template/overrun/choices.ts',
  steps: 'test/template/overrun/steps.ts',
});
