import type { ReadBaseline } from '@oguard/common';
import type { UnitCheck } from '@oguard/model';
import { folderOf, isInside } from '@oguard/util';
import type { CargoSettings } from './metadata.ts';

/** Signs that a file has tests of each kind, or takes in text that may. */
const SIGNS = {
  test: /#!?\[[^\]]*test|test\w*!|#\[path\b|\binclude!/,
  doctest: /```|~~~|^[ \t]*\/\/[/!]( {4}|\t)|\/\*[*!]|\bdoc\s*=|#\[path\b|\binclude!/m,
};

const libraryOf = ({ settings }: UnitCheck): CargoSettings['library'] => (settings as CargoSettings).library;

/** The kinds of test that a library had, and that Cargo says it no longer runs. */
export function switchedOff(was: UnitCheck, is: UnitCheck, read: ReadBaseline): string[] {
  const [before, now] = [libraryOf(was), libraryOf(is)];
  const off = (['test', 'doctest'] as const).filter((kind) => before?.[kind] && now?.[kind] === false);
  if (!before || off.length === 0) return [];
  const texts = read((path) => path.endsWith('.rs') && isInside(path, folderOf(before.file)));
  return off.filter((kind) => texts.some((text) => SIGNS[kind].test(text))).map((kind) => `${kind} = false`);
}
