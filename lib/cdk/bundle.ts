import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { AssetHashType, DockerImage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import type { BundleName } from '../aws/topology.ts';
import type { UserModules } from './bundling/check-steps.ts';
import type { BundlingOptions } from './bundling/options.ts';
import { OWN_ROOT, ownModule } from './bundling/own-files.ts';
import { runJob } from './bundling/run-job.ts';

export function userModule(prop: keyof UserModules, path: string): string {
  if (!path) throw new Error(`${prop} must be the path of a module.`);
  const absolute = resolve(path);
  if (!statSync(absolute, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`${prop}: there is no file at ${absolute}.`);
  }
  return absolute;
}

function entryOf(name: BundleName, modules: UserModules, hasSecrets: boolean): string {
  const handler = (argument: string): string => `
    import { createHandler } from ${ownModule(`lib/functions/${name}`)};
    export const handler = createHandler(${argument});`;
  const handlerOn = (module: string, load: string, from: string, rest: string = ''): string => `
    import exported from ${JSON.stringify(module)};
    import { ${load} } from ${ownModule(from)};
    ${handler(`${load}(exported)${rest}`)}`;
  const handlerOnChoices = (rest?: string): string =>
    handlerOn(modules.choices, 'catalogOf', 'lib/choice/definition/catalog', rest);

  switch (name) {
    case 'api':
      // Only a deployment with secrets pays for the webhooks' clients in the API's cold start.
      if (!hasSecrets) return handlerOnChoices();
      return `import { webhookPorts } from ${ownModule('lib/aws/webhook-ports')};
      ${handlerOnChoices(', undefined, webhookPorts')}`;
    case 'events':
    case 'timers':
      return handlerOnChoices();
    case 'steps':
      return handlerOn(modules.steps, 'implementationsOf', 'lib/choice/implementation/implement');
    case 'relay':
    case 'check':
      return handler('');
  }
}

/** Goes through CDK's bundling, so that commands which deploy nothing, such as `cdk destroy`, skip the work. */
export function handlerCode(
  name: BundleName,
  modules: UserModules,
  hasSecrets: boolean,
  options: BundlingOptions,
): Code {
  const request = {
    entry: entryOf(name, modules, hasSecrets),
    options,
    steps: name === 'steps' ? modules.steps : undefined,
  };
  return Code.fromAsset(join(OWN_ROOT, 'lib/functions'), {
    assetHashType: AssetHashType.OUTPUT,
    bundling: {
      // CDK demands an image, and never pulls it while `tryBundle` returns true.
      image: DockerImage.fromRegistry('unused'),
      // CDK caches bundles by these options, so they have to differ when the requests do.
      command: [JSON.stringify(request)],
      local: {
        tryBundle(directory: string): boolean {
          runJob('writeBundle', { ...request, directory });
          return true;
        },
      },
    },
  });
}
