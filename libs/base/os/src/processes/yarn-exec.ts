// Runs a command in a repository that Yarn installed without `node_modules`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '@oguard/util';

/** Under Yarn's Plug'n'Play there is no `node_modules`, and only Yarn can find a package. */
export const usesPlugAndPlay = (dir: string): boolean => existsSync(join(dir, '.pnp.cjs'));

export const withPackages = (dir: string, line: string): string =>
  usesPlugAndPlay(dir) ? `yarn exec sh -c ${shellQuote(line)}` : line;
