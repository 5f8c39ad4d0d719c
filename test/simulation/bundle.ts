import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import type { Edit } from './mutations.ts';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

const simulatedSdk: Plugin = {
  name: 'simulated-sdk',
  setup: (bundler) => bundler.onResolve({ filter: /^@aws-sdk\// }, () => ({ path: pathOf('aws/sdk.ts') })),
};

/** The product's source and the simulation as one script, with these edits made to the source's text. */
export async function bundle(entry: string, edits: readonly Edit[] = []): Promise<string> {
  const edited = new Map<string, string>();
  for (const { file, from, to } of edits) {
    const path = pathOf(`../../${file}`);
    const parts = (edited.get(path) ?? (await readFile(path, 'utf8'))).split(from);
    if (parts.length !== 2) throw new Error(`${file} must hold this once, for a mutation to apply: ${from}`);
    edited.set(path, parts.join(to));
  }
  const mutate: Plugin = {
    name: 'mutate',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        edited.has(path) ? { contents: edited.get(path), loader: 'ts' } : undefined,
      ),
  };
  const { outputFiles } = await build({
    entryPoints: [pathOf(entry)],
    bundle: true,
    write: false,
    platform: 'node',
    target: 'node20',
    supported: { 'object-rest-spread': false },
    mainFields: ['module', 'main'],
    // Powertools reads its settings on every call, and none of this machine's may reach a run.
    define: { 'process.env': '{}' },
    inject: [pathOf('world/virtual-timers.ts')],
    plugins: [simulatedSdk, mutate],
    logLevel: 'silent',
  });
  // Node 20 is slow at a spread that further fields follow, so esbuild's helpers for it become one plain call.
  return outputFiles
    .map(({ text }) =>
      text.replace(/^var __spreadProps = .*/m, 'var __spreadProps = (__spreadValues = Object.assign);'),
    )
    .join('');
}
