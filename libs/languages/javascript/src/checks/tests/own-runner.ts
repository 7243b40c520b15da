// Some tests can run under one runner only. Where the guard has to guess a file's runner, it must not hand those to another.
import { posix } from 'node:path';
import { isTestSide } from '@oguard/util';
import { IMPORT_IN_TEXT } from '../../syntax/imports.ts';
import { TOOLS } from '../../tools/table.ts';

const ENDINGS = ['', '.ts', '.js', '.tsx', '.mts', '.mjs', '.cjs', '/index.ts', '/index.js'];
const MOST_FILES = 30;

/** The tool whose own module a test imports, itself or through its fixtures. `read` gives undefined for no file. */
export function ownRunnerOf(test: string, read: (path: string) => string | undefined): string | undefined {
  const files = new Map([[test, read(test) ?? '']]);
  for (const [path, text] of files) {
    for (const [, specifier = ''] of text.matchAll(IMPORT_IN_TEXT)) {
      const [tool] = Object.entries(TOOLS).find(([, each]) => each.kind === 'test' && each.ownModule?.test(specifier)) ?? [];
      if (tool) return tool;
      if (!specifier.startsWith('.') || files.size >= MOST_FILES) continue;
      const stem = posix.join(posix.dirname(path), specifier).replace(/\.[cm]?js$/, '');
      const isHelper =
        isTestSide(`${stem}.ts`) || /fixture|playwright|base/i.test(stem) || posix.dirname(stem) === posix.dirname(test);
      for (const next of isHelper ? ENDINGS.map((ending) => stem + ending) : []) {
        const found = files.has(next) ? undefined : read(next);
        if (found !== undefined) files.set(next, found);
      }
    }
  }
  return undefined;
}
