import type { Suite } from '@oguard/model';
import type { CargoSettings } from '@oguard/rust';
import { folderOf, isInside } from '@oguard/util';
import type { Diff } from '../diff.ts';

/** Signs that a file has tests of each kind, or takes in text that may. */
const SIGNS = {
  test: /#!?\[[^\]]*test|test\w*!|#\[path\b|\binclude!/,
  doctest: /```|~~~|^[ \t]*\/\/[/!]( {4}|\t)|\/\*[*!]|\bdoc\s*=|#\[path\b|\binclude!/m,
};

const libraryOf = ({ command: { provided } }: Suite): CargoSettings['library'] =>
  provided?.language === 'rust' ? (provided.check.settings as CargoSettings).library : undefined;

/** The kinds of test that a Rust library had, and that Cargo says it no longer runs. */
export function switchedOff(diff: Diff, was: Suite, is: Suite): string[] {
  const [before, now] = [libraryOf(was), libraryOf(is)];
  const off = (['test', 'doctest'] as const).filter((kind) => before?.[kind] && now?.[kind] === false);
  if (!before || off.length === 0) return [];
  const sources = [...diff.baseline.files.keys()].filter((path) => path.endsWith('.rs') && isInside(path, folderOf(before.file)));
  const texts = diff.readAll(diff.baseline, sources);
  return off.filter((kind) => texts.some((text) => SIGNS[kind].test(text!))).map((kind) => `${kind} = false`);
}
