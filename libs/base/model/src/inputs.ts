// What a run was seen to use. An input is named by its kind and its path, as in `list src/pages`.

/**
 * `load` is a module, and `read` any other use of a file's content. `probe` asks whether a path exists. `ignored` is all
 * the ignored files below a folder, and `history` is git's.
 */
export type InputKind = 'load' | 'read' | 'list' | 'probe' | 'ignored' | 'history';

/** The state of each input, by its name. */
export type Stamps = Record<string, string>;

/** How a command is to be observed. */
export interface Observing {
  /** With a runner that the observer knows, each access is put down to a test file. */
  runner?: 'vitest' | 'jest' | 'node-test' | 'mocha' | undefined;
  /** Its Node processes load the observer. Without that, only its project's ignored files are stamped. */
  preloads: boolean;
  /** For a command with no runner: the folders that it lists and the paths that it looks for are inputs too. */
  searches?: boolean;
  /** The command may be no Node program at all, so what is seen of it is never everything. */
  blind: boolean;
  /** The tracked files that its key covers already. */
  known: string[];
  /** What the keys of a job's units cover. For each of `known`, a share holds `1` or `0`. */
  shares?: string[];
}

/** What a result rests on, beyond the files that were known to be its inputs before it ran. */
export interface SeenInputs {
  /** A tracked file has its blob for a stamp. */
  stamps: Stamps;
  /** The installed files that it read: the name under which their list is stored, and their stamp. */
  packages?: { list: string; stamp: string } | undefined;
  /** Set when it may have read more than was seen: a digest of its project's files, and of those of its dependencies. */
  surroundings?: string | undefined;
  /** It used the output of one of its builds, which has no stamp here. */
  usesBuilds?: true | undefined;
}

/** Test files that were seen to use the same inputs. A command that runs whole has one file, with an empty name. */
export interface InputGroup {
  files: string[];
  stamps: Stamps;
}

/** Why a test is chosen by what it used when it last ran. */
export interface ObservedCause {
  reason: string;
  /** The changed files among its inputs. */
  covers: string[];
}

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
  /** The stamps are those of a copy's files. */
  inCopy?: boolean;
  /** The files of installed packages, by their absolute paths, with one stamp for them all. */
  packages: { paths: string[]; stamp: string };
}
