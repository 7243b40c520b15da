import type { ApiReport } from './boundary.ts';
import type { Executed } from './execution.ts';
import type { ExperimentReport } from './experiment.ts';
import type { Observed, SeenInputs } from './inputs.ts';
import type { Obstacle } from './repository.ts';
import type { TypeComparison } from './warm.ts';

/** What one command did. Paths in it start with `{root}`, so that it means the same in any checkout. */
export interface RunEvidence {
  /** `memory`, `output` and `report` name the limit that it passed. `disk` is a failure on a full disk. */
  ending: 'exited' | 'timeout' | 'memory' | 'output' | 'report' | 'disk' | 'cancelled' | 'unmet' | 'moved';
  exitCode: number | null;
  output: string;
  /** The output was too long, and its middle is missing. */
  truncated: boolean;
  report?: string | undefined;
  /** For a test run that left no whole report: what its reporter had noted, as lines of JSON. */
  journal?: string | undefined;
  /** For a timeout: it went on showing progress, and passed the outer bound. */
  endless?: boolean | undefined;
  recorded?: Executed | undefined;
  observed?: Observed | undefined;
  /** It was ended at its first failure. */
  partial?: boolean | undefined;
  /** Files that changed while it ran. */
  moved: string[];
  /** Nothing in the tree stirred, so the result may serve later checks too. */
  steady: boolean;
  durationMs: number;
}

export interface NxRecord {
  hash: string;
  hit: boolean;
}

export type JobOutcome =
  | {
      evidence: RunEvidence;
      /** Absent when a warm runner ran it. */
      nx?: NxRecord;
      /** Set when the evidence is that of a build that failed. */ build?: string;
      built: string[];
      lacked?: string[] | undefined;
      crowded?: boolean;
      /** The job was cancelled. Only the files that had passed by then are of use. */
      withdrawn?: true;
    }
  | { obstacle: Obstacle; diskFull?: boolean };

export interface TestCase {
  /** The titles of its suites, then its own. */
  path: string[];
  status: 'passed' | 'failed' | 'skipped';
  line?: number;
  /** For a command that runs whole: the test's file, if its report says. */
  file?: string;
}

export interface Failure {
  /** `test`: one test; `load`: a file or a hook; `run`: the process; `diagnostic`: a compiler or linter message; `output`: an unread command. */
  level: 'test' | 'load' | 'run' | 'diagnostic' | 'output';
  title?: string;
  file?: string;
  line?: number;
  message: string;
  /** The line of the code under test that threw, where `file` is the test's own. */
  thrownAt?: { file: string; line: number } | undefined;
  /** For `load`: the compiler refused it. */
  compile?: boolean;
  /** For `output`: it is a build's, which also lists what it made. */
  ofBuild?: boolean;
  /** For an import cycle: every file that takes part. */
  members?: string[];
  /** The tool itself calls it a warning. */
  mild?: boolean;
  /** For an import of a package that no manifest declares. */
  undeclared?: boolean;
}

/** What a provider makes of evidence. */
export interface Reading {
  status: 'passed' | 'failed' | 'unknown';
  tests: TestCase[];
  failures: Failure[];
  /** For a failure: why it also kept the rest from being checked. */
  obstacle?: Obstacle;
  /** The failures of tests that passed when the runner itself tried them again. */
  retried?: Failure[];
  /** Why this machine could not run some or all of the tests. Those count as skipped. */
  unchecked?: Obstacle;
  /** The run was cut short before it got to this file, which is to be run again. */
  unreached?: boolean;
  durationMs?: number;
  /** For a passing test command that is judged by its exit status: the titles that its output marks as passed. */
  passedTitles?: string[];
  /** For a linter that says what it read: those files' extensions. */
  extensions?: string[];
  /** For a metric: the number that the command printed. */
  value?: number;
  apis?: ApiReport;
  comparison?: TypeComparison;
  experiment?: ExperimentReport;
}

export interface Result extends Reading {
  /** Set when the check did not run because this build failed. */
  failedBuild?: string;
  /** It holds only while these are as they were. */
  inputs?: SeenInputs | undefined;
  /** For a failure in a copy: the ignored paths that it wanted, and that the copy lacked or had only as today's code left them. */
  lacked?: string[] | undefined;
  /** Builds that ran for it. */
  built: string[];
  /** `never` still serves the callers that were waiting for it. */
  reuse: 'always' | 'fast' | 'never';
  /** It came from a runner that had run before, or without a build that it does not read. Final mode trusts neither. */
  warm?: boolean | undefined;
  /** Another job ran beside it, and may have held a port or a file that it needed. */
  crowded?: boolean | undefined;
  /** The file was not run to its end, or only some of its tests were. */
  partial?: boolean | undefined;
  /** For a pass of some tests: they did not run what they were chosen for. */
  needsWhole?: boolean | undefined;
  /** For final mode: why this result of an earlier tree still holds. */
  reused?: string | undefined;
  /** The sandbox in which it ran, if it might have come out otherwise outside. */
  sandboxed?: 'agent' | 'hook' | undefined;
  nx?: NxRecord | undefined;
  /** Set when another machine gave it: that machine's public key, `ci` or `any`. */
  from?: string;
  /** CI does not take it, should this state folder get there. */
  outsideCi?: boolean;
  /** Its entry in the remote cache, once this machine has offered it. */
  offered?: string;
  /** The command's output, from the repository root. */
  log?: string;
  finishedAt: number;
  /** When the process that gave it began and ended. */
  span?: [number, number] | undefined;
}

/** What one test file executed, when it last ran to its end. */
export interface ExecutionRecord {
  /** The key of that run. */
  key: string;
  passed: boolean;
  files: Record<string, [blob: string, spans: string]>;
  /** Set when it ran only the tests with these ids. */
  tests?: number[] | undefined;
}

/** Each mode keeps its own records, as a fast check's edit is often undone. Runs of some tests are kept apart from both. */
export type RecordShelf = 'fast' | 'final' | 'subset';

/** How a check has fared here. */
export interface TrackRecord {
  runs: number;
  failures: number;
  durationMs?: number | undefined;
}
