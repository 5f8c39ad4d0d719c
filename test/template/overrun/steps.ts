import { setTimeout } from 'node:timers/promises';
import { implement } from 'deferred-choice';
import { chore, notice } from './choices.ts';

const limits = { timeLimit: '1 s', backoff: '1 minute' } as const;

/** Leaves a line in the log for as long as it runs. */
async function runOn({ id }: { id: string }) {
  for (;;) {
    console.log(JSON.stringify({ stillRunning: id }));
    await setTimeout(20);
  }
}

export default [
  implement(chore, {
    ignoreSignal: { ...limits, run: (context) => (context.attempt === 1 ? runOn(context) : 'done') },
    heedSignal: {
      ...limits,
      run: ({ attempt, signal }) => setTimeout(attempt === 1 ? 60_000 : 0, 'done', { signal }),
    },
  }),
  implement(notice, { announce: { ...limits, attempts: 1, run: runOn } }),
];
