import { type ChoiceSummary, readChoices } from '../read-choices.ts';
import { checkSteps, type UserModules } from './check-steps.ts';
import type { Warning } from './left-behind.ts';
import type { BundlingOptions } from './options.ts';
import { writeBundle } from './write-bundle.ts';

export interface InspectRequest {
  readonly modules: UserModules;
  readonly options: BundlingOptions;
  /** The steps function's variables, as far as synthesis knows them. */
  readonly environment: Readonly<Record<string, string>>;
}

export interface Inspection {
  readonly choices: ChoiceSummary[];
  readonly warnings: Warning[];
}

async function inspect({ modules, options, environment }: InspectRequest): Promise<Inspection> {
  const choices = readChoices(modules.choices, options);
  const warnings = checkSteps(modules, options, environment);
  // A fault in the choices module fails both, and the error of `readChoices` names the right module.
  await Promise.allSettled([choices, warnings]);
  return { choices: await choices, warnings: await warnings };
}

export const JOBS = { inspect, writeBundle };
