import type { UnitCheck } from './extension.ts';
import type { Provided } from './languages.ts';
import { type TreeId } from './trees.ts';

export type CheckKind = 'test' | 'typecheck' | 'lint' | 'build' | 'command' | 'boundary' | 'metric' | 'api' | 'coverage';

/** What is not in the table of runners, linters and compilers: the guard's own two checks, an adapter's, and any that runs whole. */
export type OwnTool = 'depcruise' | 'api-diff' | 'provided' | 'other';

/** One of those, or a name from the table in libs/languages/javascript/src/tools. */
export type Tool = string;

/** Why something has no result, and what would give it one. */
export interface Obstacle {
  reason: string;
  nextAction: string;
  /** Obstacles with one cause are reported once. Without it, the reason is the cause. */
  cause?: string;
  /** Set when a person can lift it: the identity of the finding that they approve. */
  approval?: string;
  /** A digest of the code that they vouch for, if `approval` does not name it. */
  content?: string | undefined;
  file?: string;
  line?: number;
  /** The policy asks for a sandbox that this system does not have. */
  lacksSandbox?: boolean;
  /** The cause lies in how a tool is installed or configured, and not in the code. */
  inSetup?: boolean;
  /** The run was stopped at its time limit. */
  timedOut?: boolean;
  /** The programs or packages that are not installed. */
  missing?: string[] | undefined;
}

/** A script of a package.json. The folder is from the repository root. */
export interface PackageScript {
  folder: string;
  name: string;
}

/** A target of the repository's Nx, by Nx's own names. */
export interface NxTarget {
  /** The folder of nx.json. */
  workspace: string;
  project: string;
  name: string;
  configuration?: string | undefined;
  /** The target that needs this one and hands it these options, with `options: "forward"`. */
  forwardedBy?: { project: string; name: string; options: Record<string, unknown> } | undefined;
  /** Set where the guard runs the tool that the executor stands for. With `unsafeOptions`, the executor would watch or edit files. */
  executor?: { package: string; unsafeOptions: string[] } | undefined;
}

/** A command of the repository's own, taken apart far enough to be pointed at chosen files. */
export interface Command {
  id: string;
  kind: CheckKind;
  project: string;
  /** From the repository root; `.` is the root. */
  cwd: string;
  tool: Tool;
  /** The whole command as shell text, without `env`. */
  line: string;
  /** The same with the package scripts that it calls written out, if it calls any. */
  expanded?: string;
  /** For a known tool: the words up to and including its name, and those after. */
  launcher: string[];
  args: string[];
  /** Those of `args` that the script leaves to the shell to expand. */
  patterns?: string[];
  /** For a test command: the `c8` or `nyc` around it, the steps that check its coverage afterwards, and all of that as shell text. */
  coverage?: { wrapper: string[]; after: string[][]; asWritten: string };
  /** Modules that the wrapper would have loaded for its runner. */
  preloads?: string[] | undefined;
  /** For a runner with one process: the test files that set things up for the others, and so load in every run. */
  setupTests?: string[] | undefined;
  /**
   * For the same: its other files run too, in the runner's order, though nothing is reported of them. Those after the last
   * chosen file may be left out, unless it is `to the end`.
   */
  withWholeSuite?: boolean | 'to the end' | undefined;
  /** Its runner is set to raise its thresholds in its config file. */
  rewritesThresholds?: boolean | undefined;
  /** A checker from a script other than the usual one, whose output the guard cannot read. */
  extra?: boolean;
  env: Record<string, string>;
  /** The script that holds it, whose package manager's variables it gets. */
  script?: PackageScript | undefined;
  /** Files whose variables Nx would give this command, strongest first. */
  envFiles: string[];
  /** Where it was found, for people. */
  origin: string;
  /** The name of the script or Nx target that it was found in. */
  definedAs?: string | undefined;
  /** Not declared by the repository, but implied by its configuration. */
  inferred?: boolean;
  /** Its tool and major version, if the guard was never tested with those. It then runs whole. */
  untested?: string;
  /** The version of the program that runs it in place of Node, as in `Bun 1.3.0`. */
  runtime?: string;
  /** Its tests may drive a browser or a server, and so reach code that they do not import. */
  endToEnd?: boolean;
  /** For a command that runs whole: globs, from its folder, of the JUnit XML reports that it writes. */
  junit?: string[];
  /** Ids of the builds that it is declared to need. */
  needs: string[];
  /** What its Nx target declares beyond the project's own files. Globs are from the repository root. */
  inputs: { globs: string[]; variables: string[]; commands: string[] };
  /** Paths that a build is declared to write. */
  outputs: string[];
  /** The Nx target that it comes from. With `isWhole`, it is all that the target does. */
  nx?: (NxTarget & { isWhole: boolean }) | undefined;
  /** For a generator: where its output may lie. It runs only in copies. */
  generates?: 'anywhere' | 'ignored files';
  /** One of its steps formats or fixes source files, so it runs in a copy. */
  editsFiles?: boolean;
  /** For a root's build: the ids of the members' builds whose steps it holds. */
  includes?: string[];
  timeoutSeconds: number;
  /** For all of its processes together. Left out, the default holds. */
  memoryMb?: number;
  /** It runs with loopback alone, where bubblewrap can see to that. */
  offline?: boolean;
  when?: 'fast' | 'final' | 'ci';
  requires?: string;
  noBaseline?: boolean;
  serial?: boolean;
  obstacle?: Obstacle;
  provided?: Provided;
  /** Set when a test command is to conduct an experiment: the shell text that starts its runner, and the time for it. */
  experiment?: { trialLine: string; budgetMs: number };
}

/** A check of a JavaScript unit. */
export type ScriptCheck = Command & Pick<UnitCheck, 'kind'>;

export interface Manifest {
  name?: string;
  /** Every declared dependency, with its range. */
  dependencies: Record<string, string>;
  /** Those that an install may leave out. */
  optional: string[];
  /** The files that `exports`, `main` and their like point at, from the repository root. */
  entries: string[];
}

/** A set of tests beyond a project's main one. It may touch real services, so it runs only when something names it. */
export interface OtherSuite {
  /** The script's name and the project's. */
  id: string;
  name: string;
  commands: Command[];
}

export interface Project {
  name: string;
  /** From the repository root; `.` is the root. */
  root: string;
  manifest?: Manifest;
  /** Names of the projects that it depends on. */
  dependencies: string[];
  /** Those of them that it is built against whole, so that no import has to show it. */
  builtWith?: string[];
  /** It is a workspace below the root, and is to the projects in it what the root is to all. */
  holdsMembers?: boolean;
  commands: Command[];
  otherSuites?: OtherSuite[];
  /** Targets that look like checks but must not be run. One that only lacks a program names it as `missing`. */
  refused: { kind: CheckKind; name: string; reason: string; missing?: string }[];
}

export type PackageManager = 'npm' | 'pnpm' | 'yarn' | 'bun';

export interface RepositoryModel {
  packageManager: PackageManager;
  usesNx: boolean;
  /** Always holds one rooted at `.`. */
  projects: Project[];
  /** Builds and other steps that a check may need first, by id. */
  builds: Record<string, Command>;
  /** Commands that a contract may name, by name. */
  named: Record<string, Command>;
  /** The roots of each other language's units. */
  languages?: Record<string, string[]>;
  /** The test files that adapters listed, by command. */
  listed?: Record<string, string[]>;
  doubts: string[];
  /** Set when some checks may not have been found. */
  obstacle?: Obstacle;
}

export interface LockfileImpact {
  /** Changed packages, and the packages that depend on them. */
  packages: string[];
}

/** The projects of a tree, and what is installed for them. */
export interface Workspace {
  discover(): Promise<RepositoryModel>;
  /** Reports the imports that cross projects. True when that outdated the model, which must be discovered again. */
  noteCrossImports(digest: string): boolean;
  /** The projects that own, depend on or declare as an input any of the paths. */
  affectedUnits(paths: string[]): Promise<string[]>;
  /** Undefined when the lockfile cannot be read. */
  lockfileImpact(path: string, baseline: TreeId): Promise<LockfileImpact | undefined>;
  /** A digest of the packages that are installed for a project. */
  installed(project: Project): string;
  /** Undefined if every package that is declared for a project is installed. */
  howToInstall(project: Project): string | undefined;
  /** What keeps a command from running on this machine. `missing` are the packages that it imports and that are not installed. */
  obstacleTo(command: Command, project: Project, missing: string[]): Obstacle | undefined;
}
