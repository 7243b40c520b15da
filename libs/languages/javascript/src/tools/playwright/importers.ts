// An error that an ES module throws as it loads does not name the test file that imported it.
import { dirname, resolve } from 'node:path';
import { readText, statsOf } from '@oguard/os';
import { memoize } from '@oguard/util';

const RELATIVE_IMPORT =
  /^(?:(?:import|export) (?!type )[^;'"]*?from |import |(?:const|let|var) [^;'"]*?= require\()['"](\.\.?(?:\/[^'"]*)?)['"]/gm;
const ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '/index.ts', '/index.js'];

/** Those of the files whose relative imports lead to a module. One that it misses fails again in a run without these. */
export function importersOf(module: string, files: string[]): string[] {
  const importsOf = memoize((file: string) =>
    Array.from((readText(file) ?? '').matchAll(RELATIVE_IMPORT)).flatMap(([, specifier]) => {
      const path = resolve(dirname(file), specifier!);
      const candidates = [...ENDINGS.map((ending) => path + ending), path.replace(/(?<=\.[cm]?)js(?=x?$)/, 'ts')];
      return candidates.find((each) => statsOf(each)?.isFile()) ?? [];
    }),
  );
  return files.filter((file) => {
    const reached = new Set([file]);
    for (const each of reached) for (const next of importsOf(each)) reached.add(next);
    return reached.has(module);
  });
}
