import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { Template } from 'aws-cdk-lib/assertions';
import { DeferredChoice } from 'deferred-choice/cdk';
import { describe, expect, test } from 'vitest';
import { emptyStack, OFFER } from './offer-stack.ts';
import { IMPORTS, projectOf } from './user-project.ts';

function moduleWith(source: string) {
  return join(projectOf({ 'user module.ts': `${IMPORTS}\n${source}` }), 'user module.ts');
}

describe('bundles', () => {
  const choices = moduleWith(`
    console.log(await Promise.resolve('a module may print, await and hold a handle'));
    setInterval(() => {}, 1000);
    export default defineChoice({
      name: 'poll',
      channels: [{ name: 'onlyInTheChoices', steps: ['count'] }],
      timeout: { after: '1 hour', steps: ['count'] },
    });`);
  const steps = moduleWith(`
    import poll from ${JSON.stringify(choices)};
    if (!process.env.SET_ON_LAMBDA) throw new Error('onlyInTheSteps');
    export default implement(poll, { count: async () => 1 });`);

  const { app, stack } = emptyStack({ bundle: true });
  new DeferredChoice(stack, 'Offers', OFFER);
  new DeferredChoice(stack, 'Polls', { choices, steps });
  const bundles = Object.entries(Template.fromStack(stack).findResources('AWS::Lambda::Function')).map(
    ([id, { Properties }]) => {
      const asset = join(app.outdir, `asset.${Properties.Code.S3Key.replace('.zip', '')}`);
      const files = readdirSync(asset).map((file) => readFileSync(join(asset, file), 'utf8'));
      return { name: id.replace(/Function\w+$/, ''), code: files.join('\n') };
    },
  );
  const holding = (text: string) => bundles.filter(({ code }) => code.includes(text)).map(({ name }) => name);

  test("only the steps function holds the user's steps, which throw for want of a variable", () => {
    expect(holding('onlyInTheSteps')).toEqual(['PollsSteps']);
  });

  test("the relay holds none of the user's code, and no construct holds another's", () => {
    expect(holding('onlyInTheChoices')).toEqual(['PollsApi', 'PollsEvents', 'PollsTimers', 'PollsSteps']);
    expect(holding('fulfillOffer')).toEqual(['OffersApi', 'OffersEvents', 'OffersTimers', 'OffersSteps']);
  });

  test('none holds CDK, local mode or a path of the machine that built it', () => {
    expect(['aws-cdk-lib', 'dynalite', process.cwd()].flatMap(holding)).toEqual([]);
  });

  test('each that serves flows holds the SDK without the commands that it never sends', () => {
    expect(holding('"PutItem"')).toContain('OffersApi');
    // The check loads the SDK late, which keeps esbuild from shaking it. No request waits for that function.
    expect(holding('"RestoreTableFromBackup"')).toEqual(['OffersCheck', 'PollsCheck']);
  });

  test("none loads anything but Node's own modules, not even on a path that few calls take", () => {
    const loads = /(?:\bfrom|\bimport\(?|\brequire\()"([@\w][\w@/:.-]*)"/g;
    const loaded = bundles.flatMap(({ code }) => Array.from(code.matchAll(loads), ([, name]) => name));

    expect(loaded).toContain('node:crypto');
    // The SDK quotes this import in an error about multi-region endpoints, which we never name.
    const quoted = '@aws-sdk/signature-v4-crt';
    expect(loaded.filter((name) => !isBuiltin(name) && name !== quoted)).toEqual([]);
  });
});
