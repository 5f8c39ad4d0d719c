import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { VARIABLES } from '../../lib/aws/environment.ts';
import { DAY_MS } from '../../lib/input/duration.ts';

/** `exports` is what differs between releases in the module that `loadRelease` builds. */
export const RELEASES = {
  '0.1.0': {
    commit: '6e0d391',
    settings: {},
    exports: `
      export { implementationsOf } from './lib/choice/implement.ts';
      import { createHandler } from './functions/timers.ts';
      export const timers = (_catalog, runtime) => createHandler(runtime);`,
  },
  '0.2.0': {
    commit: 'd1985af',
    settings: { retentionMs: 30 * DAY_MS, variables: { [VARIABLES.eventBus]: 'deferred-choice' } },
    exports: `
      export { implementationsOf } from './lib/choice/definition/implement.ts';
      export { createHandler as timers } from './functions/timers.ts';`,
  },
};

export const VERSIONS = Object.keys(RELEASES);

const COMMON_EXPORTS = `
  export * as library from './lib/index.ts';
  export { webhookSecrets as webhookPorts } from './lib/aws/webhook-secrets.ts';
  export { createResources } from './lib/local/resources.ts';
  export { createHandler as api } from './functions/api.ts';
  export { createHandler as events } from './functions/events.ts';
  export { createHandler as relay } from './functions/relay.ts';
  export { createHandler as steps } from './functions/steps.ts';`;

/** Puts a release's source into an empty directory, from the repository's history. */
export function checkOut(version, directory) {
  const paths = ['lib', 'functions', 'package.json'];
  const input = execFileSync('git', ['archive', RELEASES[version].commit, ...paths], { maxBuffer: 2 ** 24 });
  execFileSync('tar', ['-x', '-C', directory], { input });
  // Powertools' logger and metrics are among the development dependencies for earlier releases alone.
  symlinkSync(resolve('node_modules'), join(directory, 'node_modules'));
}

/** A release's code, built in an empty directory. It has the exports of today.ts, and what makes its queues. */
export async function loadRelease(version, directory) {
  checkOut(version, directory);
  const outfile = join(directory, 'release.mjs');
  await build({
    stdin: { contents: COMMON_EXPORTS + RELEASES[version].exports, resolveDir: directory },
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  return import(pathToFileURL(outfile).href);
}

/** The export `name` of this file in the release's `since-` folder, and in those of the releases before it. */
export function upTo(version, file, name) {
  const versions = VERSIONS.slice(0, VERSIONS.indexOf(version) + 1);
  return Promise.all(versions.map(async (each) => (await import(`./since-${each}/${file}.ts`))[name]));
}

/** All the choices of a release's recording, for `startStack`. */
export async function choicesOf(version, ...options) {
  const parts = await upTo(version, 'choices', 'implementedBy');
  return (library) => parts.flatMap((implementedBy) => implementedBy(...options)(library));
}
