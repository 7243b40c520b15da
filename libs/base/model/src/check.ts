import type { Reading, Result, RunEvidence } from './evidence.ts';
import type { RecorderOrders, Reuse, Subset } from './execution.ts';
import type { PathChange } from './generators.ts';
import type { Footprint, Mode, Radius, Suite } from './impact.ts';
import type { Observing, SeenInputs } from './inputs.ts';
import type { Key } from './keys.ts';
import type { CheckKind, Command, Obstacle, RepositoryModel } from './repository.ts';
import type { Baseline, Tree, TreeId } from './trees.ts';
import type { SinceBaseline, WarmOrder } from './warm.ts';

/** A provider's wish to run something. For tests, one file; otherwise one command. */
export interface Proposal {
  id: string;
  command: Command;
  /** What the command is pointed at. Empty when it runs whole. */
  files: string[];
  reason: string;
  distance: number;
  /** The changed files that it can see. */
  covers: string[];
  footprint: Footprint;
  /** Digests that stand in the key for the content of some files. */
  seenAs?: ReadonlyMap<string, string>;
  /** For a test. */
  suite?: Suite;
  byImportsAlone?: boolean;
  throughBuild?: boolean;
  readsFiles?: boolean;
  /** For a type check that a warm checker can serve. */
  since?: SinceBaseline | undefined;
  /** For a check of types or of exports: it need not run if the declarations in all of these files prove to be as they were. */
  unlessSame?: string[] | undefined;
}

export interface Build {
  command: Command;
  key: Key;
  /** The changed files that it may read. */
  changed: string[];
  /** For a generator: all changes around it, to be sorted once it has been seen to run. */
  changes?: PathChange[];
}

export interface PlannedCheck extends Proposal {
  key: Key;
  /** The key that it had when the tree was the baseline, if its imports were the same. */
  keyAtBaseline: Key;
  /** For a test file that runs with its whole suite: the same check by itself. Its execution record is compared by that key. */
  alone?: PlannedCheck;
  /** The part of the key that no tracked file enters. */
  setting: Key;
  /** The same check as the baseline's scripts define it, if the change edits them. */
  onBaseline?: PlannedCheck;
  /** The same without the variables that its own code names. */
  runnerSetting?: Key;
  /** For a test file: a digest of all that it could read unseen. */
  surroundings?: (() => string) | undefined;
  /** The first of a result's inputs that has changed, in the tree under judgement or in the given one. */
  changedInput?(inputs: SeenInputs, tree?: TreeId): string | undefined;
  /** In the order in which they must run. */
  builds: Build[];
  /** For fast mode: those of them whose output it reads, if that is not all. */
  buildsRead?: Build[] | undefined;
  obstacle?: Obstacle;
  /** Why a pass may rest on a build output that is stale. */
  staleOutput?: ((result: Result) => Obstacle | undefined) | undefined;
  /** Its execution record is missing or out of date. */
  needsRecord?: boolean;
  /** For fast mode: the key of a pass on a tree that differs only in functions which it does not run. */
  standIn?: Key | undefined;
  /** For fast mode: the only tests of its file that reach the change. */
  subset?: Subset | undefined;
  reuse?: Reuse | undefined;
  /** It could be reused, and runs all the same: as a random `sample`, or so that some file does `load` the edited modules. */
  audit?: 'sample' | 'load' | undefined;
  /** What went into the key, to say why it changed: the tracked files, and the setting's parts by their names for people. */
  ingredients?: { files: string[]; parts(): Record<string, unknown> };
}

export interface Skipped {
  id: string;
  kind: CheckKind;
  project: string;
  files: string[];
  reason: string;
}

export interface CheckContext {
  mode: Mode;
  model: RepositoryModel;
  tree: Tree;
  radius: Radius;
  /** Why a project's generated files may differ. */
  regenerated?(project: string): string | undefined;
  /** Set where tools may stay warm. `awaited` are files whose declarations a check of another kind waits to have compared. */
  warm?: { root: string; baseline: TreeId; awaited: string[] } | undefined;
}

export interface Proposals {
  proposed: Proposal[];
  skipped: Skipped[];
}

/** For each tool that the guard knows: how to point it at files, and how to read what it says. */
export interface ToolDriver {
  /** Shell text for the guard to run. The executor fills in `{root}`, `{home}`, `{report}`, `{scratch}`, `{assets}` and `{plugins}`. */
  line(command: Command, files: string[], recorder?: Suite['recorder']): string;
  /** The words that a person would run to see the same. Undefined means the command as it stands. */
  plainWords(command: Command, files: string[]): string[] | undefined;
  /** Shell text in place of the command as it stands, where that would see the guard's own files. */
  plainLine?(command: Command): string;
  /** One reading for each unit, where a unit is the files of one check. */
  read(command: Command, units: string[][], evidence: RunEvidence): Reading[];
}

/** One run of one check, on the tree under judgement or on a copy of another. */
export interface RunRequest {
  check: PlannedCheck;
  /** Where its result is stored. */
  key: Key;
  files: string[];
  /** Set when only these of its file's tests are to run. */
  subset?: Subset | undefined;
  /** The tree to copy and run on. Undefined for the tree under judgement. */
  tree?: TreeId;
  /** Set when that copy is to have the ignored files and git's history. It differs when other files are ignored. */
  withIgnoredFiles?: Key | undefined;
  /** That copy has today's code, and so may have what that code made. */
  hasTodaysCode?: boolean;
  /** That copy may have packages which the change adds. A failure there then excuses none of today's. */
  allowsAddedPackages?: boolean;
  /** Runs past both caches. */
  repeat?: boolean;
  /** Runs with no other job beside it. */
  alone?: boolean;
  /** A finding waits for it. */
  urgent?: boolean;
  /** A verdict is complete without it. */
  optional?: boolean;
}

/** What `oguard:run-check` is given. */
export interface RunSpec {
  /** The repository, or a copy of it. */
  dir: string;
  /** The repository itself, where a copy's borrowed packages really are. */
  home: string;
  kind: Command['kind'];
  cwd: string;
  line: string;
  env: Record<string, string>;
  script?: Command['script'];
  envFiles: string[];
  requires?: string;
  timeoutSeconds: number;
  memoryMb?: number | undefined;
  offline?: boolean | undefined;
  observe?: Observing | undefined;
  transformCache?: Job['transformCache'];
  recording?: RecorderOrders | undefined;
  lowPriority?: boolean | undefined;
  /** Set when `dir` is the user's working tree: the content that it is expected to hold. */
  watch?: { tree: TreeId; rewritesAllowed: boolean };
}

/** The copy that a job runs in. */
export interface CopyOrder {
  tree: TreeId;
  /** Set when the job edits its files, so that no other may share it. */
  owner?: Key | undefined;
  /** The ignored files that its checks import. */
  ignored: string[];
  /** Set when it is to have all ignored files, and git's history. */
  withIgnoredFiles?: Key | undefined;
  /** Set for one side of a comparison. What may have been made since `baseline` stays out, unless it `holdsRecent`. */
  comparedWith?: { baseline: Baseline; holdsRecent: boolean } | undefined;
  borrowsPackages: boolean | 'as-last-resort';
}

/** Run requests of one command that run in one process. */
export interface Job {
  /** Set when it is to run in a sandbox: the agent's own, or the one that a hook makes after it. */
  sandbox?: { of: 'agent' | 'hook'; network: boolean } | undefined;
  key: Key;
  command: Command;
  line: string;
  /** A `decisive` one passed at the baseline, so its first failure is all that a fast check needs. */
  units: {
    key: Key;
    checkId: string;
    files: string[];
    setting: Key;
    decisive?: boolean;
    keyAlone?: Key | undefined;
    /** `wholeKey` is where the result of its whole file belongs. */
    subset?: (Subset & { wholeKey: Key }) | undefined;
    /** Which of `observe.shares` is its own. */
    share?: number;
    /** Paths with no file, whose coming would change its key. */
    absent?: string[] | undefined;
    surroundings?: string | undefined;
    /** Its imports show that it reads files in a way that the observer cannot see. */
    unseen?: boolean | undefined;
  }[];
  observe?: Observing | undefined;
  recording?: RecorderOrders | undefined;
  /** Jest's cache of transformed modules: the name of one that the guard keeps with a log, a plain one that Jest alone keeps true, or none. */
  transformCache?: Key | 'plain' | 'none' | undefined;
  /** Set when a warm runner may run it. */
  warm?: WarmOrder | undefined;
  builds: Build[];
  /** Some builds that its command declares are left out, so final mode cannot use its results. */
  lacksBuilds?: boolean | undefined;
  /** For an Nx target: the changed files that it may read. */
  changed?: string[] | undefined;
  /** The working tree when the job was planned. */
  worktree: TreeId;
  /** Set when the job runs on a copy. */
  copy?: CopyOrder;
  /** Set when it has builds and no `copy`: the copy of the working tree that it moves to if a build would do harm in place. */
  spare?: CopyOrder | undefined;
  mode: Mode;
  /** Nx may answer from its cache. */
  cache: boolean;
  /** A build that is up to date may be left out. */
  reuseBuilds: boolean;
  outsideCi?: boolean;
  /** Nobody has asked for it yet. It runs at low priority, where only a pass says anything. */
  ahead?: boolean | undefined;
  /** Lower goes first. */
  priority: number;
  /** No other job runs beside it. */
  alone?: boolean | undefined;
  /** Jobs of one group never overlap. */
  group?: string;
}
