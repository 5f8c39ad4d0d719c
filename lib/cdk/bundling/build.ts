import { type BuildOptions, build as esbuild, type Metafile, type Plugin } from 'esbuild';
import { NODE_RESOLUTION } from './node-resolution.ts';
import type { BundlingOptions } from './options.ts';
import { OWN_ROOT } from './own-files.ts';
import { shakenSdk } from './shaken-sdk.ts';

// What CommonJS dependencies take for granted, and an ES module lacks.
const COMMON_JS_SCOPE =
  "import{createRequire as __createRequire}from'node:module';" +
  'const require=__createRequire(import.meta.url),' +
  "__filename=require('node:url').fileURLToPath(import.meta.url)," +
  "__dirname=require('node:path').dirname(__filename);";

// Some packages do without their addon when it fails to load. Synthesis names those that do not.
const withoutAddons: Plugin = {
  name: 'without-addons',
  setup: (build) =>
    build.onLoad({ filter: /\.node$/ }, () => ({
      contents: "throw new Error('A bundle cannot hold a native addon.');",
    })),
};

/** Bundles the source of an entry module. Imports resolve as they do in Node. */
export async function build(
  entry: string,
  { loader = {} }: BundlingOptions,
  { plugins = [], ...settings }: BuildOptions,
): Promise<Metafile> {
  const { metafile } = await esbuild({
    stdin: { contents: entry, resolveDir: OWN_ROOT, sourcefile: 'entry.js' },
    bundle: true,
    ...NODE_RESOLUTION,
    format: 'esm',
    target: 'node20',
    loader,
    banner: { js: COMMON_JS_SCOPE },
    sourcesContent: false,
    logLevel: 'silent',
    plugins: [...plugins, shakenSdk, withoutAddons],
    ...settings,
    metafile: true,
  });
  return metafile;
}
