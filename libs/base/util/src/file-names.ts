/** What a language's `file-names.json` holds. */
export interface FileNames {
  /** The usual one first. */
  endings: [string, ...string[]];
  /** A regular expression for the files that serve tests, in whatever folder they lie. */
  testSide?: string;
  /** Folders in which its tools keep what they can work out again. No check has them as input. */
  caches?: string[];
  /** Other folders that its tools fill in a project, whether or not a test runs. */
  workFolders?: string[];
  /** The folders below the user's home that its tools write to. */
  inHome?: string[];
}
