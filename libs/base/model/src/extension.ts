// What plugins are written against, and our own adapters too. It is published as it stands, so it imports nothing.
// Paths are from the repository root, with forward slashes, and `.` is the root.

export type Capability = 'read' | 'write' | 'spawn' | 'network';

/** Why something has no result. It makes the verdict `unknown`. */
export interface Problem {
  reason: string;
  nextAction: string;
}

export interface Execution {
  /** 127 when there is no such program, and null when a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export interface Site {
  /** The absolute path of the tree at hand, which may be a copy of the baseline. */
  dir: string;
  /** That of the working tree, which holds what is installed. */
  home: string;
  /** An empty folder that can be written to, and is removed afterwards. */
  scratch: string;
  /** Runs a program, with no shell. `cwd` is from `dir`. */
  exec(this: void, words: string[], options?: { cwd?: string; env?: Record<string, string> }): Promise<Execution>;
}

export interface RepositoryView extends Site {
  files: string[];
  /** Undefined when there is no such file. */
  read(this: void, path: string): string | undefined;
  /** Whether the working tree has it on disk, though git may ignore it. */
  has(this: void, path: string): boolean;
}

export interface UnitCheck {
  kind: 'test' | 'typecheck' | 'lint';
  /** Shell text that runs it whole, as a person would. */
  line: string;
  /** The same for one file. `{file}` is its path from `cwd`, and `{name}` its name without the extension. */
  focus?: string;
  /** The unit's root, if left out. */
  cwd?: string;
  /** The name of the provider that runs it. With none, `line` is run and judged by its exit status. */
  provider?: string;
  /** The test files that can be run apart. Left out, the check runs whole. */
  tests?: string[];
  /** For another kind: it is given the changed files alone. */
  eachFile?: boolean;
  /** Files that decide what it runs. When one changes, its tests are compared with the baseline's. */
  configFiles?: string[];
  /** Globs of the files that it reads outside its unit and that unit's dependencies. A change to one runs it. */
  reads?: string[];
  /** Shell lines, run from the root, that print the versions of its tools. They are part of its key, as are `variables`. */
  versions?: string[];
  variables?: string[];
  /** Nothing runs beside it. */
  serial?: boolean;
  /** Any JSON, for the provider. */
  settings?: unknown;
}

export interface Unit {
  name: string;
  root: string;
  /** The names of the units that it depends on. */
  dependencies: string[];
  checks: UnitCheck[];
}

export interface Discovery {
  units: Unit[];
  /** It was made without a tool that is missing or failed, and is not to be kept. */
  provisional?: boolean;
  /** Some checks may not have been found. Those that were still run. */
  problem?: Problem & { file?: string };
}

/** The port for an ecosystem. The guard works out from the units' dependencies which of them a change affects. */
export interface RepositoryAdapter {
  discover(repository: RepositoryView): Discovery | Promise<Discovery>;
}

export interface ReportedError {
  message: string;
  /** The first `/absolute/path:line` in it that lies in the repository says where the failure is. */
  stack?: string;
}

export interface FileReport {
  file: string;
  /** `path` holds the titles of a test's suites, then its own. One that passed with `errors` did so on a retry. */
  tests: { path: string[]; status: 'passed' | 'failed' | 'skipped'; line?: number; errors: ReportedError[] }[];
  /** The file did not load, or a hook failed. */
  errors: ReportedError[];
  durationMs?: number;
}

export interface CodeError {
  file: string;
  line: number;
  message: string;
}

export interface CheckReport {
  /** A test file that was asked for and is not here is `unknown`, unless there are diagnostics. */
  files?: FileReport[];
  /** Failures outside any test, with the test file that was running, if that is known. */
  errors?: (ReportedError & { file?: string })[];
  diagnostics?: CodeError[];
  /** The diagnostics kept the rest from being checked. */
  incomplete?: boolean;
  problem?: Problem;
}

/** The port for a tool. `files` is empty when the check runs whole. */
export interface CheckProvider {
  run(check: UnitCheck & { cwd: string }, files: string[], site: Site): CheckReport | Promise<CheckReport>;
}

/** What a command left behind. In both texts, `{root}` stands for the absolute path of the tree. */
export interface Outcome {
  exitCode: number;
  /** Both streams. */
  output: string;
  /** What it wrote to `{report}`. */
  report?: string;
}

/** The short form of a `CheckProvider`, for a tool that is one command. */
export interface CommandProvider<Check extends UnitCheck = UnitCheck & { cwd: string }> {
  /** Shell text, run in the check's `cwd`. `{root}`, `{scratch}` and `{report}` become quoted absolute paths. */
  line(check: Check, files: string[]): string;
  /** Undefined when nothing can be read. The exit status then decides, though it cannot pass a test. */
  read(check: Check, outcome: Outcome): CheckReport | undefined;
}

export interface FileChange {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** The baseline's path of a renamed file. */
  from?: string;
  project: string;
  /** A test, or a helper or fixture of one. */
  isTest: boolean;
  /** The declarations that changed. */
  symbols: string[];
  /** Its text on each side. That of a binary file is empty. */
  before?: string;
  after?: string;
  addedLines: { line: number; text: string }[];
}

export interface ChangeFacts {
  mode: 'fast' | 'final';
  kind: string;
  goal: string;
  changes: FileChange[];
  projects: { name: string; root: string; dependencies: string[]; affected: boolean }[];
}

export interface RuleFinding {
  file: string;
  line: number;
  message: string;
  evidence?: string;
  nextAction?: string;
  /** `block`, if left out. */
  severity?: 'warn' | 'block';
  /** An inference can only warn. */
  basis?: 'fact' | 'inference';
}

/** The port for a rule: a pure function of facts. */
export type PolicyRule = (facts: ChangeFacts) => RuleFinding[];

export interface Plugin {
  name: string;
  /** All that it may do beyond computing. */
  capabilities: Capability[];
  /** By rule id. */
  rules?: Record<string, PolicyRule>;
  adapter?: RepositoryAdapter;
  providers?: Record<string, CheckProvider>;
}
