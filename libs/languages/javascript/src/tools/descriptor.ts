import type { Change, Command, Observing, Proposal, Suite, ToolDriver, Trial } from '@oguard/model';
import type { Layout, Place } from '../checks/tests/layout.ts';
import type { TrialPlace } from '../trial/place.ts';
import type { Grammar } from './arguments.ts';
import type { Executor } from './executor.ts';

/** All that the guard knows of a test runner, a linter or a compiler. */
export type ToolDescriptor = RunnerDescriptor | LinterDescriptor | CompilerDescriptor;

interface AnyTool {
  script: InScripts;
  tested: Tested;
  /** Builds its command line, and reads its report. */
  driver: ToolDriver;
  /** For `install` and `doctor`: starts it far enough to read its config, and checks no code. Import anything large dynamically. */
  trial(place: TrialPlace, command: Command): Promise<Trial>;
  /** The Nx executors that stand for it, by name. */
  executors: Record<string, Executor>;
  /** Set if one of its processes can serve run after run, in fast mode. */
  warm?: WarmTool;
}

export interface WarmTool {
  /** Whether it can serve this check, and would gain enough by it. */
  suits(check: Proposal): boolean;
  /** Shell text that starts a process which takes `WarmRequest`s, as `serveWarm` does. */
  line(command: Command, recorder?: Suite['recorder']): string;
  /** It notices any change on disk by itself, and says what it read. Any other is observed, and restarted for more than an edited module. */
  rereadsAll?: boolean;
}

/** How a step of a script is known to run the tool. The flags for watching and fixing that most tools share need no mention. */
interface InScripts {
  programs: string[];
  /** The programs are this tool only when they are given this flag. */
  onlyWith?: string;
  /** The programs are this tool only with this subcommand, which then belongs to the launcher. */
  subcommand?: string;
  /** With one of these flags, it can only run whole. */
  wholeWith?: RegExp;
  /** With one of these, it does something that can only run whole. */
  otherSubcommands?: string[];
  watchFlags?: string[];
  /** Flags with which it writes snapshots. */
  updateFlags?: string[];
  /** For a linter: fails as `--fix` would, and writes nothing. Without one, a script that fixes runs in a copy. */
  dryRunFlag?: string;
}

export interface Tested {
  /** As people write it. */
  name: string;
  /** The package whose version counts. `node` is the Node on the PATH. */
  package: string;
  /** By program, where one comes in another package. */
  otherPackages?: Record<string, string>;
  /** Add a version once a toolchain in fixtures/toolchains, or the matrix, runs it. Any other runs whole. */
  majors: number[];
  /** The first minor version of the oldest major that has all that the guard relies on. */
  leastMinor?: number;
  /** It is a program of that name, which may be installed anywhere and runs the code in place of Node. */
  isRuntime?: boolean;
}

export interface RunnerDescriptor extends AnyTool {
  kind: 'test';
  /** Asks which files are tests, and what is loaded for them. The answer is kept, so import the code for this dynamically. */
  layout(place: Place, command: Command): Promise<Layout>;
  /** Its name to the observer. Without one, no access to a file is put down to a single test file. */
  observedAs: Observing['runner'];
  /** Its tests may drive a browser or a server. It runs in final mode, with nothing beside it. */
  endToEnd?: boolean;
  /** Matches a module that only this runner can give to a test. */
  ownModule?: RegExp;
  /** Where its files share a process, each loads only when its turn comes and keeps its hooks to itself. So it has no `setupTests`. */
  loadsFilesInTurn?: boolean;
  /** A sentence on what this machine seems to lack for it, to be said of a suite that did not run. */
  lacks?(): string | undefined;
  /** It keeps transformed files in a folder that the guard gives it. */
  hasTransformCache?: boolean;
  /** The flags that let a run pass when it finds no tests. */
  passWithNoTests: string[];
  /** For a runner that watches unless it is told not to: a script's arguments, changed to run once. */
  once?(args: string[]): string[];
  coverage: RunnerCoverage;
  /** Shell text that starts it to serve the trials of an experiment on these test files. Undefined where it cannot. */
  trialLine(suite: Suite, files: string[]): string | undefined;
}

/** The run of a whole suite that holds it to its coverage thresholds. */
export interface RunnerCoverage {
  /** `configured` is what its layout found in the config. */
  hasThresholds(args: string[], configured: Suite['coverage']): boolean;
  /** The script's arguments that stay, and shell text to add. `reports` is the folder for them, unless c8 or nyc measures. */
  argumentsOf(command: Command, reports: string | undefined): { kept: string[]; added: string[] };
  /** For a runner that does not say which threshold a failed run missed: words for it, if that is why the run failed. */
  missedIn?(output: string): string | undefined;
  /** The line that a person would run, where the script's own would watch. */
  plainLine?(command: Command): string;
}

export interface LinterDescriptor extends AnyTool {
  kind: 'lint';
  flags: Grammar;
  /** The names of the files that may change its rules. */
  settings: RegExp;
  /** The files beside code that it lints by default. */
  alsoLints: RegExp | undefined;
  /** Whether a config can have it lint Markdown and the like. */
  mayLintProse: boolean;
}

export interface CompilerDescriptor extends AnyTool {
  kind: 'typecheck';
  /** Without `--noEmit` it writes JavaScript, so a script may use it as a build. */
  emits: boolean;
  /** Set for a framework's checker, which knows more of the code than its types. */
  framework?: Framework;
}

export interface Framework {
  /** Whether fast mode runs it for a change that is not in code or JSON, such as one in a template. */
  alsoChecks(this: void, change: Change): boolean;
  /** Whether it may read Markdown and the like. */
  readsProse: boolean;
  /** The folder into which it generates types before it checks, if it does. */
  generatesInto?(command: Command): string | undefined;
  /** The scripts that a project with none for it could have, if it uses the framework. */
  implied(project: ProjectView): string[];
}

export interface ProjectView {
  /** No script checks its types, and its tsconfig.json is more than a base. */
  isUnchecked: boolean;
  /** It holds projects with configs of their own, so its tsconfig.json is only their base. */
  isOnlyBase: boolean;
  /** A file of the repository, by its path from the project's folder. */
  read(this: void, path: string): string | undefined;
  /** By its path in `node_modules`. */
  isInstalled(this: void, path: string): boolean;
  declares(this: void, name: string): boolean;
}
