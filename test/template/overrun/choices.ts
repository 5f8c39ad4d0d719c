import { defineChoice } from 'deferred-choice';

const timeout = { after: '1 day', steps: [] } as const;

export const chore = defineChoice({
  name: 'chore',
  channels: [
    { name: 'ignore', steps: ['ignoreSignal'] },
    { name: 'heed', steps: ['heedSignal'] },
  ],
  timeout,
});

export const notice = defineChoice({
  name: 'notice',
  channels: [{ name: 'seen', steps: [] }],
  timeout,
  onArmed: 'announce',
});

export default [chore, notice];
