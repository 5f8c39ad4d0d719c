import type { BuildOptions } from 'esbuild';

/** Makes esbuild find a package as Node does. `dev` and the bundles share it, so what runs in one runs in the other. */
export const NODE_RESOLUTION: BuildOptions = {
  platform: 'node',
  mainFields: ['main'],
  conditions: ['module-sync', 'node-addons'],
};
