// States of a repository, and the changes between them.

/** The id of a git tree. The working tree has one too, kept outside `.git`. */
export type TreeId = string & { readonly brand: 'tree' };

export interface Tree {
  id: TreeId;
  /** Blob ids by path from the repository root. */
  files: ReadonlyMap<string, string>;
}

export interface Baseline {
  commit: string;
  /** Differs from the commit's tree when the baseline is a working tree. */
  tree: TreeId;
}

export interface Change {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** The baseline's path of a renamed file. */
  from?: string;
  /** The first changed line. */
  line: number;
  changedLines: number;
  /** The first and last line of each run of added lines. Empty for a file that git takes as binary. */
  added: [number, number][];
}
