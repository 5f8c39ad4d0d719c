import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const thisFile = fileURLToPath(import.meta.url);

export const OWN_ROOT = join(thisFile, '../../../..');

/** Our modules end in `.ts` in the repository and `.js` in the package. */
export function ownFile(path: string): string {
  return join(OWN_ROOT, path + extname(thisFile));
}

/** One of our own modules as a string literal. */
export function ownModule(path: string): string {
  return JSON.stringify(ownFile(path));
}

export function isOwnFile(file: string): boolean {
  return file.startsWith(join(OWN_ROOT, 'lib') + sep);
}
