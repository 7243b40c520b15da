// Which files make up a target: its modules, and the text that they take in.
import { posix } from 'node:path';
import type { Scan } from '@oguard/common';
import { folderOf, isInside, lineFinder } from '@oguard/util';

const INCLUDED = /(?:include(?:_str|_bytes)?!\s*\(\s*|#\[path\s*=\s*)"([^"]+)"/g;

/** A crate is built whole, so only what a file takes in from elsewhere is looked for. */
export function scanIncludes(_path: string, text: string): Scan {
  const lineAt = lineFinder(text);
  return {
    imports: Array.from(text.matchAll(INCLUDED), (match) => ({
      specifier: `./${match[1]}`,
      line: lineAt(match.index),
      kind: 'optional',
    })),
  };
}

/** The root of a target, and the files of its modules where they lie by convention. */
export function filesOfTarget(file: string, read: (path: string) => string | undefined, isRoot = true): string[] {
  const { dir, name } = posix.parse(file);
  const folder = isRoot || name === 'mod' ? dir : posix.join(dir, name);
  const modules = Array.from((read(file) ?? '').matchAll(/^(?:pub\S* )?mod (\w+);/gm), ([, module]) =>
    [`${module}.rs`, `${module}/mod.rs`].map((each) => posix.join(folder, each)).find((path) => read(path) !== undefined),
  );
  return [file, ...modules.flatMap((path) => (path === undefined || path === file ? [] : filesOfTarget(path, read, false)))];
}

/** A module's tests are run and reported by the nearest library or program that it is part of. */
export function targetOfModule(file: string, targets: string[]): string | undefined {
  const roots = targets.filter((path) => /(^|\/)(lib|main)\.rs$/.test(path) && isInside(file, folderOf(path)));
  return roots.toSorted((a, b) => folderOf(b).length - folderOf(a).length || a.length - b.length)[0];
}
