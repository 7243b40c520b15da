import { resolve } from 'node:path';
import { readText } from '@oguard/os';
import { parse } from 'smol-toml';

interface Bunfig {
  preload?: string | string[];
  test?: {
    root?: string;
    preload?: string | string[];
    pathIgnorePatterns?: string | string[];
    coverage?: boolean;
    coverageThreshold?: unknown;
    isolate?: unknown;
    [other: string]: unknown;
  };
}

export const CONFIG_FLAG = /^(-c|--config)=/;

/** Bun looks in its own folder alone. The paths in the file start there too, wherever the file is. */
export const bunfigPath = (args: string[]): string =>
  args.findLast((word) => CONFIG_FLAG.test(word))?.replace(CONFIG_FLAG, '') ?? 'bunfig.toml';

/** Throws for a file that does not parse. */
export const readBunfig = (cwd: string, args: string[]): Bunfig => parse(readText(resolve(cwd, bunfigPath(args))) ?? '');
