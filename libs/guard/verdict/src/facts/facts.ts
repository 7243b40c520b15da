// All that rules may look at. It is plain data: what needs the disk, git or the store is worked out before a rule runs.
import type {
  Baseline,
  BaselineTests,
  BoundaryChange,
  CheckOutcome,
  Consumer,
  Contract,
  ImpactSet,
  Mode,
  NewDependency,
  NotChecked,
  Observation,
  Obstacle,
  Postponed,
  Provision,
  Request,
  Review,
  ScopeFacts,
  SideSuite,
  Untestable,
} from '@oguard/model';

/** What the agent was asked to do, and under which policy. */
interface TaskFacts {
  mode: Mode;
  session: string | null;
  contract: Contract;
  /** The policy in force. */
  provisions: Provision[];
  requests: Request[];
}

/** What the change shows with no command run. */
interface DiffFacts {
  impact: ImpactSet;
  scope: ScopeFacts;
  newDependencies: NewDependency[];
  observations: Observation[];
  baselineTests: BaselineTests;
  /** The files of the tree under judgement: blob ids by path. */
  files: ReadonlyMap<string, string>;
  /** The changed files that only tests use. */
  testSide: ReadonlySet<string>;
  /** The changed OpenAPI documents and JSON Schemas, which the guard itself compares. */
  schemas: ReadonlySet<string>;
  /** Folders of the compared packages that are private, and were so at the baseline. */
  privatePackages: string[];
}

/** What was left unchecked, and why. */
interface GapFacts {
  postponed: Postponed[];
  notChecked: NotChecked[];
  sideSuites: SideSuite[];
  /** The changed files of which no test can be asked. */
  untestable: ReadonlyMap<string, Untestable>;
  /** Why some checks may not have been found. */
  undiscovered: Obstacle | undefined;
  /** Parts of the repository that bear on the change, and that are not here to be checked. */
  outOfSight: Obstacle[];
  /** Rules of the policy that could not be applied. */
  unapplied: Obstacle[];
  /** Files that changed while the verdict was being reached. */
  moved: string[];
}

/** What was compared, and how to ask for the same check again. */
interface InvocationFacts {
  baseline: Baseline;
  /** The commit under judgement, if it is not the working tree or the index. */
  commit: string | undefined;
  /** What is judged is what is on disk. */
  inPlace: boolean;
  /** It is a fast check of the working tree during an open session, where unfinished work is to be expected. */
  isMidway: boolean;
  /** How this guard is called from the repository root, the flags that repeat this check, and the folder of its scripts. */
  guard: { program: string; flags: string; assets: string };
}

/** Changed code that only tests which fail on both sides would run. */
export interface UnseenCode {
  path: string;
  /** For a message: the file, or a symbol in it. */
  name: string;
  failing: CheckOutcome[];
}

/** These take time to work out, so each covers only what a finding can be about. */
export interface CostlyFacts {
  /** From CODEOWNERS, for the changed files that are sensitive or outside the scope. */
  owners: ReadonlyMap<string, string[]>;
  /** For each change of a public contract that is not compatible. */
  consumers: ReadonlyMap<BoundaryChange, Consumer[]>;
  /** The names of the exports that a person agreed to break. Empty unless a test was deleted. */
  approvedBreaks: string[];
  unseenCode: UnseenCode[];
  /** The programs and packages that are not installed, and that only this change asks for. */
  newlyRequired: string[];
}

/** What the engine hands to `judge`. */
export interface GatheredFacts extends TaskFacts, DiffFacts, GapFacts, InvocationFacts, Review {}

export type AllFacts = GatheredFacts & CostlyFacts;

/** The facts that a function reads, by name: `Facts<'impact' | 'scope'>`. */
export type Facts<Name extends keyof AllFacts> = Pick<AllFacts, Name>;
