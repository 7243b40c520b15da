// A file that a run used is named by the kind of use and its path, as in `list src/pages`.
import type { InputKind } from '@oguard/model';

/** Paths are from the repository root. One outside the repository is absolute. */
export const inputName = (kind: InputKind, path: string): string => `${kind} ${path}`;

export function parseInput(name: string): { kind: InputKind; path: string } {
  const space = name.indexOf(' ');
  return { kind: name.slice(0, space) as InputKind, path: name.slice(space + 1) };
}
