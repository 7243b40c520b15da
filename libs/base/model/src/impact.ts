import type { Command, Obstacle } from './repository.ts';
import type { Change } from './trees.ts';

export type Mode = 'fast' | 'final';
export type Level = 'low' | 'medium' | 'high';

export type ChangeRole = 'source' | 'test' | 'prose' | 'unplaced' | 'lockfile' | 'guard';

export interface ChangedFile extends Change {
  role: ChangeRole;
  project: string;
  /** Only comments or layout differ. */
  cosmetic: boolean;
  /** The JavaScript that it emits differs. */
  runtime: boolean;
  /** What a consumer's type checker can see of it may differ. */
  declarations: boolean;
  /** A digest of what a consumer's type checker can see of it. */
  declarationDigest?: string;
  /** It only passes on other modules' exports. */
  barrel: boolean;
  symbols: string[];
  /** Exports whose declaration changed or went. */
  changedExports: string[];
  newExports: string[];
  /** Exports and class members that it no longer has. */
  removed: string[];
  /** It is shipped or run in production, and the change goes beyond comments. */
  production: boolean;
  syntaxError?: Obstacle;
  /** An import that still leads to where the file was. */
  dangling?: Obstacle;
}

export interface Alias {
  /** The source of a regular expression. */
  pattern: string;
  /** Paths that start with `{root}` are inside the repository. */
  replacements: string[];
  /** Jest replaces the whole specifier, Vite only the match. */
  whole: boolean;
}

/** A test command with what its runner's configuration says. */
export interface Suite {
  command: Command;
  /** Empty when the command can only be run whole. */
  tests: string[];
  /** The runner's further tests, in files that git ignores. No import of theirs is known. */
  ignoredTests?: string[];
  configFiles: string[];
  /** Setup files, by the test files that they apply to; none listed means all. */
  setup: { files: string[]; tests?: string[] }[];
  aliases: Alias[];
  conditions: string[];
  /** With `ios` here, an import of `button` may load `button.ios.js`. */
  platforms?: string[];
  /** What its runner's config says of coverage. */
  coverage?: { enabled: boolean; hasThresholds: boolean; autoUpdate?: boolean };
  /** One of its files can leave state in a module for the next. */
  sharesModules?: boolean;
  /** For an end-to-end suite: its config starts a server, or sets something else up, which any of its tests may use. */
  startsApp?: boolean;
  /** All its files load into one process, and then run in turn. Its driver must heed `setupTests` and `withWholeSuite`. */
  runsInOneProcess?: boolean;
  /** Its files must not run side by side. */
  sequential: boolean;
  /** Set when what each file executes can be recorded. */
  recorder?: Recorder | undefined;
  /** One process of its runner can serve run after run. */
  staysWarm?: boolean;
  /** A plugin or a transform that may give a test inputs which no import shows. */
  addsInputs?: string | undefined;
  doubt?: string;
}

interface Recorder {
  /** The runner's own part that the recorder stands in for. */
  wraps?: string;
  /** The setup files that run while it records. */
  setup?: string[];
  /** A transform of the runner's checks types. */
  checksTypes?: boolean;
  /** Each test file loads a DOM first, so running one a second time is dear. */
  loadsDom?: boolean;
  /** A transform or a global setup may use a function where no record sees it, so final mode reuses no result. */
  barsReuse?: boolean;
}

/** Everything that can change a check's result, and so belongs in its key. */
export interface Footprint {
  /** Checks that may read whole projects share one list. */
  files: string[];
  /** Paths that would be among `files` if the tree had them, such as that of a test's snapshot. */
  absent?: string[];
  /** Ignored files that it imports. */
  ignored: string[];
  /** Declared packages that it imports and that are not installed. */
  missing: string[];
  /** Projects whose build output it imports. If `certain`, it cannot be trusted without a build. */
  outputs: { project: string; certain: boolean }[];
  /** It reaches the file system, a child process or a computed import. */
  opaque: boolean;
  /** The environment variables that its code names. */
  variables?: string[];
  /** It imports a part of Node that opens files by itself. */
  opensUnseen?: boolean;
}

export interface SelectedTest {
  suite: Suite;
  /** Undefined for a suite that runs whole. */
  file: string | undefined;
  reason: string;
  /** Imports between it and the nearest change. */
  distance: number;
  /** The changed files that it can see. */
  covers: string[];
  footprint: Footprint;
  /** Only its imports chose it, and it has no way to run them unrecorded. */
  byImportsAlone: boolean;
  /** Only its imports chose it, but it runs the change from a build, which no record shows. */
  throughBuild?: boolean;
  /** Its own code can read files, and only a run that was observed shows which. */
  readsFiles?: boolean;
}

export interface ImpactSet {
  changes: ChangedFile[];
  /** Projects that own a change, then their dependants. */
  modules: string[];
  /** Until packages' exports are compared, a guess from syntax stands in for them. */
  publicBoundaries: string[];
  risk: Level;
  /** Why a change of this size or reach should have an objective. */
  highImpact?: string;
  confidence: Level;
  uncertainty: string[];
  /** Some doubt may clear while the tree stays as it is, as when an ignored file appears. */
  mayClear: boolean;
}

/** What check providers may ask about the change. */
export interface Radius {
  changes: ChangedFile[];
  /** Projects whose installed packages may differ, with the reason. */
  upgraded: ReadonlyMap<string, string>;
  /** Projects that own a change or depend on one. */
  affected: ReadonlySet<string>;
  ownerOf(path: string): string;
  /** Files that import the path, or did before it was deleted. */
  importersOf(path: string): string[];
  /** The same, however indirectly. */
  dependantsOf(paths: string[]): Set<string>;
  footprintOfFiles(project: string, files: string[]): Footprint;
  footprintOfProject(project: string): Footprint;
  /** For an adapter's command: its unit, and the units that it depends on. */
  footprintOfUnit(command: Command): Footprint;
  /** The changed files that a command's Nx target declares as inputs. */
  inputsChanged(command: Command): string[];
}
