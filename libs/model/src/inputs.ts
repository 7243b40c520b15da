// What a run was seen to use. An input is named by its kind and its path, as in `list src/pages`.

/**
 * `load` is a module, and `read` any other use of a file's content. `probe` asks whether a path exists. `ignored` is all
 * the ignored files below a folder, and `history` is git's.
 */
export type InputKind = 'load' | 'read' | 'list' | 'probe' | 'ignored' | 'history';

/** Paths are from the repository root. One outside the repository is absolute. */
export const inputName = (kind: InputKind, path: string): string => `${kind} ${path}`;

export function parseInput(name: string): { kind: InputKind; path: string } {
  const space = name.indexOf(' ');
  return { kind: name.slice(0, space) as InputKind, path: name.slice(space + 1) };
}

/** The state of each input, by its name. */
export type Stamps = Record<string, string>;

export const MISSING = 'missing';

/** The stamp of a file that changed during the run. Nothing matches it later. */
export const UNSTEADY = 'unsteady';

export interface UsedFiles {
  inputs: string[];
  /** Why it may have used more, as in `it starts git`. */
  unseen?: string | undefined;
}

/** What one command's Node processes used. */
export interface Observed {
  /** It counts for every test. For a command that is no known runner, it is everything. */
  runner: UsedFiles;
  /** By test file. */
  tests: Record<string, UsedFiles>;
  stamps: Stamps;
  /** The files of installed packages, by their absolute paths, with one stamp for them all. */
  packages: { paths: string[]; stamp: string };
}
