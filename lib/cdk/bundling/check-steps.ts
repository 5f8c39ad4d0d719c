import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { parse } from 'acorn';
import type { Outline } from '../../choice/deploys/outline.ts';
import { checkLeftBehind, type Warning } from './left-behind.ts';
import type { BundlingOptions } from './options.ts';
import { ownModule } from './own-files.ts';
import { pastFailures } from './past-failures.ts';
import { buildTrial, runTrialApart } from './trial.ts';

/** Absolute paths of the user's two modules. */
export interface UserModules {
  readonly choices: string;
  readonly steps: string;
}

export interface CheckedSteps {
  readonly warnings: Warning[];
  /** Of the choices whose steps, retired ones too, could be learned. */
  readonly steps: readonly Pick<Outline, 'name' | 'steps'>[];
}

interface Report {
  readonly steps?: CheckedSteps['steps'];
  readonly disagreement?: string;
  /** Why the modules could not be compared. */
  readonly error?: string;
  readonly failures?: readonly { readonly message: string; readonly missingFile?: string }[];
}

/** Stops at what is sure to fail on Lambda, and warns of what may. */
export async function checkSteps(
  modules: UserModules,
  options: BundlingOptions,
  environment: Readonly<Record<string, string>>,
): Promise<CheckedSteps> {
  const trial = await buildTrial(comparing(modules), options, { sourcemap: 'external' });
  const code = readFileSync(trial.file, 'utf8');
  const program = parse(code, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
  const warnings = await checkLeftBehind(trial, program, options, environment);

  writeFileSync(trial.file, pastFailures(code, program));
  const {
    disagreement,
    error,
    failures = [],
    steps = [],
  }: Report = await runTrialApart<Report>(trial.file, environment);
  const task = dirname(trial.file);
  for (const { missingFile } of failures) {
    if (!missingFile || !resolve(task, missingFile).startsWith(dirname(task))) continue;
    throw new Error(
      `steps: ${modules.steps} reads the file ${basename(missingFile)} as it loads, and a bundle has no files beside it. Import the file with bundling.loader.`,
    );
  }
  if (disagreement)
    throw new Error(`${disagreement}\n  choices: ${modules.choices}\n  steps: ${modules.steps}`);
  if (!error) return { warnings, steps };

  const message = `Synthesis could not compare ${modules.steps} with the choices module: ${failures[0]?.message ?? error}`;
  return { warnings: [...warnings, { id: 'deferred-choice:stepsNotCompared', message }], steps };
}

function comparing(modules: UserModules): string {
  return `
    export { implement } from ${ownModule('lib/choice/implementation/implement')};
    import { disagreement, stepsOf } from ${ownModule('lib/cdk/bundling/disagreement')};
    import * as choices from ${JSON.stringify(modules.choices)};
    import * as steps from ${JSON.stringify(modules.steps)};
    const failures = __failures.map((error) => ({
      message: String(error?.message ?? error),
      missingFile: error?.code === 'ENOENT' ? error.path : undefined,
    }));
    const mayLackSome = failures.length > 0 && __unreached.size > 0;
    try {
      __report({
        failures,
        disagreement: disagreement(choices.default, steps.default, mayLackSome),
        steps: stepsOf(choices.default, steps.default, mayLackSome),
      });
    } catch ({ message }) {
      // If a statement failed to load, that may be why the export is wrong, so it is only a warning.
      __report({ failures, [failures.length ? 'error' : 'disagreement']: message });
    }`;
}
