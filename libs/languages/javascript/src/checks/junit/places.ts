import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A stack with the absolute path of each file that it names from `cwd`, which is the form in which failures are placed. */
export const withFullPaths = (stack: string, cwd: string): string =>
  stack.replace(/(?<=^|[\s(])[\w.@][^\s():]*\.\w+(?=:\d)/g, (path) =>
    existsSync(resolve(cwd, path)) ? resolve(cwd, path) : path,
  );
