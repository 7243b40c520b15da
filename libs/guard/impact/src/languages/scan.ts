import type { Scan } from '@oguard/common';
import { scanPython } from '@oguard/python';
import { languageOf, lineFinder } from '@oguard/util';

/** Rust and Java are built a unit at a time, so only what a file takes in from elsewhere is looked for. */
export function scanOther(path: string, text: string): Scan {
  if (languageOf(path) === 'python') return scanPython(path, text);
  const included =
    languageOf(path) === 'rust' ? text.matchAll(/(?:include(?:_str|_bytes)?!\s*\(\s*|#\[path\s*=\s*)"([^"]+)"/g) : [];
  const lineAt = lineFinder(text);
  return {
    imports: Array.from(included, (match) => ({
      specifier: `./${match[1]}`,
      line: lineAt(match.index),
      kind: 'optional',
    })),
  };
}
