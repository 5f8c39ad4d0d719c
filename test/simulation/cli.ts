import { availableParallelism } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { measureLateness, measureLosses } from './closing/measure.ts';
import { MUTATIONS } from './mutations.ts';
import { describeFailure, describeTally, FLOWS_PER_SEED } from './report.ts';
import { simulate } from './simulate.ts';

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1.');
}

const { mutation, closing, ...options } = new Command('npm run simulate --')
  .option('--flows <n>', 'how many flows to start', wholeNumber, 10_000)
  .option('--seed <n>', `the first seed; each runs ${FLOWS_PER_SEED} flows`, wholeNumber, 1)
  .option('--workers <n>', 'how many threads share the seeds', wholeNumber, availableParallelism())
  .option('--max-failures <n>', 'a worker stops after this many failed seeds', wholeNumber, 1)
  .addOption(new Option('--mutation <name>', 'put this fault into the code').choices(Object.keys(MUTATIONS)))
  .addOption(new Option('--closing', 'measure how rounds close, and check no rule').conflicts('mutation'))
  .parse()
  .opts<{
    flows: number;
    seed: number;
    workers: number;
    maxFailures: number;
    mutation?: string;
    closing?: true;
  }>();

if (closing) {
  console.log(`How late ${options.flows} timeouts were, in each row:`);
  console.table(await measureLateness(options.flows, options.seed));
  console.log(`How many of ${options.flows} timely events lost to the timeout:`);
  console.table(await measureLosses(options.flows, options.seed));
} else await checkRules();

async function checkRules(): Promise<void> {
  const beganAtMs = performance.now();
  const { seeds, tally, failures } = await simulate({ ...options, edit: MUTATIONS[mutation ?? '']?.edit });
  const seconds = (performance.now() - beganAtMs) / 1000;

  if (failures.length === 0) console.log(describeTally(tally));
  for (const failure of failures) console.log(`${describeFailure(failure, mutation)}\n`);
  const flows = tally['flow started'];
  console.log(
    `${flows} flows from ${seeds} seeds in ${seconds.toFixed(1)} s, ${Math.round(flows / seconds)} a second. ` +
      `Seeds that broke a rule: ${failures.length}.`,
  );
  process.exitCode = failures.length > 0 ? 1 : 0;
}
