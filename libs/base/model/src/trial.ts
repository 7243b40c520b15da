// What `install` and `doctor` learn by trying a repository's commands, short of running them.

/** What came of starting a command's tool. Its `output` may still hold private values. */
export type Trial =
  /** `tests` are the files that a runner would run, from the repository root, if it can say. */
  | { outcome: 'starts'; tests?: string[] }
  /** Programs or packages. Without a `nextAction`, the project's package manager is to install them. */
  | { outcome: 'missing'; names: string[]; nextAction?: string }
  | { outcome: 'fails'; tool: string; output: string; nextAction?: string }
  | { outcome: 'hangs'; tool: string }
  /** The `reason` reads as the end of a sentence. */
  | { outcome: 'untried'; reason: string };

/** Something that keeps the guard from seeing a fault in this repository. */
export interface BlindSpot {
  code:
    | 'unreadable'
    | 'discovery-incomplete'
    | 'tool-missing'
    | 'tool-fails'
    | 'step-waits'
    | 'sandbox-missing'
    | 'no-tests'
    | 'tests-not-run'
    | 'suite-left-out'
    | 'no-typecheck'
    | 'language-unknown'
    | 'not-checked-out';
  message: string;
  next_action: string;
  /** Empty when it is about the whole repository. */
  projects: string[];
}

export interface Survey {
  blind_spots: BlindSpot[];
  /** The ids of the commands that were tried, whatever came of it. */
  tried: string[];
  untried: { id: string; reason: string }[];
}
