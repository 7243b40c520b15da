// Tells which of a test file's imports assert on its behalf.
import { posix } from 'node:path';
import { isRelative, stemOf } from '@oguard/impact';
import type { Tree } from '@oguard/model';
import { memoize, isTestSide } from '@oguard/util';
import type { Diff } from '../diff.ts';

const ENDINGS = ['', '/index'].flatMap((index) =>
  ['ts', 'tsx', 'js', 'jsx', 'mjs', 'cjs', 'mts', 'cts'].map((ending) => `${index}.${ending}`),
);
const ASSERTS = /\b(expect|assert)\w*\s*[.(<]|\.should\b|['"](node:)?assert(\/strict)?['"]/;

/** Production code that asserts is its subject, not its helper. */
export function helpersOf(diff: Diff, tree: Tree, test: string): (specifier: string) => boolean {
  const { graph } = diff.analysis;
  const isHelper = (specifier: string): boolean => {
    const stem = stemOf(posix.join(posix.dirname(test), specifier));
    const file = isRelative(specifier)
      ? ENDINGS.map((ending) => stem + ending).find((path) => tree.files.has(path))
      : graph.modules.get(test)?.links.find((link) => link.specifier === specifier)?.files[0];
    if (file === undefined) return /test-?(utils?|helpers?)/.test(specifier);
    const text = diff.readAll(tree, [file])[0] ?? '';
    if (isTestSide(file)) return ASSERTS.test(text) || /\bthrow\b|\bexport\b.*\bfrom\b/.test(text);
    const isSubject = stemOf(posix.basename(test)).replace(/[._-](test|spec)$/, '') === stemOf(posix.basename(file));
    return !isSubject && ASSERTS.test(text) && graph.importersOf(file).every((user) => graph.isTestSide(user));
  };
  return memoize(isHelper);
}
