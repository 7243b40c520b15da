/** A container's folders that are really the host's, as pairs of the path inside and the path outside. */
type Mounts = [string, string][];

/** Where a command runs, when that is not this machine. A container made for one run has only its mounts to lose. */
export type Elsewhere = { kind: 'remote' } | { kind: 'throwaway'; mounts: Mounts };

/** A simple command with its words expanded. Any string may contain holes. Globs are left for whoever needs the files. */
export interface Call {
  program: string;
  /** The program as it was typed. */
  path: string;
  args: string[];
  cwd: string;
  stdin: string | undefined;
  /** The variables that the command's own text sets. */
  variables: ReadonlyMap<string, string[]>;
  elsewhere: Elsewhere | undefined;
  statusHidden: boolean;
  /** It stands in a script file or a recipe. */
  inFile: boolean;
}

/** What a wrapper runs: words, or shell text with its positional parameters. */
export type Launch = ({ words: string[] } | { script: string; parameters?: string[]; settings?: string[] }) & {
  cwd?: string;
  variables?: [string, string][];
  elsewhere?: Elsewhere;
  /** Names a script, so that one that calls itself is followed once. */
  key?: string;
  /** The file that holds the script. */
  file?: string;
  /** Runs in the calling shell, as `eval` does. */
  sameShell?: boolean;
  /** The wrapper's exit status does not depend on it. */
  detached?: boolean;
};

export interface Write {
  target: string;
  text: string;
  append: boolean;
  call: Call;
}

/** The walk reads only text. Whatever needs the disk comes from here. */
export interface Observer {
  call(call: Call): void;
  write?(write: Write): void;
  forkBomb?(): void;
  printed?(call: Call): string | undefined;
  launched?(call: Call): Launch[] | undefined;
  /** The folder after a `cd` whose failure would not stop the command. */
  entered?(from: string, to: string): string;
}

export class TooComplex extends Error {}
