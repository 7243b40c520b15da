// Where this installation of the guard is, and which build it is.
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { shellQuote } from '@oguard/util';
import { readJson } from '../files/json.ts';

/** The folder of the bundle, which holds the scripts that child processes run. Tests that run the source take the same ones. */
export const assetsDir = (): string => join(dirname(import.meta.filename), process.env.OGUARD_BUILD ? '' : '../../../../../dist');

export const packageDir = (): string => dirname(assetsDir());

/** The folder of a package that the build copies into `dist`. */
export const vendoredDir = (name: string): string => join(assetsDir(), 'vendor', name);

export const packageVersion = (): string => (readJson(join(packageDir(), 'package.json')) as { version: string }).version;

/** A digest of the source that this bundle was built from. What another build worked out is never reused. */
export const buildId = (): string => process.env.OGUARD_BUILD ?? 'source';

/** The shortest shell text that starts this installation from a repository's root. */
export function guardProgram(root: string): string {
  const cli = join(assetsDir(), 'cli.cjs');
  const leadsHere = (path: string): boolean => existsSync(path) && realpathSync(path) === cli;
  if (leadsHere(join(root, 'node_modules/oguard/dist/cli.cjs')) && existsSync(join(root, 'node_modules/.bin/oguard')))
    return 'node_modules/.bin/oguard';
  // A package runner's folder is on the PATH for this one call only.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  return folders.some((folder) => leadsHere(join(folder, 'oguard'))) ? 'oguard' : `node ${shellQuote(cli)}`;
}
