export {
  API_DIFF,
  NEVER_TRACED,
  type ApiReport,
  type Boundaries,
  type BoundaryChange,
  type BoundaryReport,
  type Consumer,
  type PackageReport,
} from './boundary.ts';
export type {
  Build,
  CheckContext,
  CopyOrder,
  Job,
  PlannedCheck,
  Proposal,
  Proposals,
  RunRequest,
  RunSpec,
  Skipped,
  ToolDriver,
} from './check.ts';
export type { CompiledContract, CompiledRule, Layer } from './compiled.ts';
export type {
  Amendment,
  Contract,
  ContractFile,
  Criterion,
  Decision,
  Exception,
  Metric,
  Request,
  Requirement,
  Session,
  Severity,
  TaskKind,
} from './contract.ts';
export type { Conversation, Message, Opening, Pause, Round, SeenTree, TestGap, Work } from './conversation.ts';
export { DRIFT_SIGNALS, INFERRED_SIGNALS } from './drift-signals.ts';
export type { BackgroundTask, EventType, HookEvent, Reply, Sandbox, ToolUse } from './events.ts';
export type {
  ExecutionRecord,
  Failure,
  JobOutcome,
  NxRecord,
  Reading,
  RecordShelf,
  Result,
  RunEvidence,
  TestCase,
  TrackRecord,
} from './evidence.ts';
export type {
  Executed,
  ExecutedFile,
  PartLink,
  RecordDetail,
  RecorderOrders,
  StoppedReuse,
  Subset,
  TestPart,
  TestParts,
} from './execution.ts';
export type {
  Block,
  Break,
  BreakSite,
  Experiment,
  ExperimentReport,
  Notice,
  OfferedTests,
  ProbedFile,
  ProbedFunction,
  ProbedLine,
  SiteKind,
  TestName,
  TriedBreak,
  TriedTest,
  Variant,
} from './experiment.ts';
export type { CacheStatus, Chain, ExplainedCheck, ExplainedLine, ExplainedRule, Explanation } from './explanation.ts';
export type {
  Capability,
  ChangeFacts,
  CheckProvider,
  CheckReport,
  CodeError,
  CommandProvider,
  Discovery,
  Execution,
  FileChange,
  FileReport,
  Outcome,
  Plugin,
  PolicyRule,
  Problem,
  ReportedError,
  RepositoryAdapter,
  RepositoryView,
  RuleFinding,
  Site,
  Unit,
  UnitCheck,
} from './extension.ts';
export type { GeneratorRun, PathChange } from './generators.ts';
export type { CodeFrame, PastVerdict, Trace, TracedCheck, TracedProject, WatcherBill } from './history.ts';
export type { Alias, ChangedFile, ChangeRole, Footprint, ImpactSet, Level, Mode, Radius, SelectedTest, Suite } from './impact.ts';
export type { InputGroup, InputKind, Observed, ObservedCause, Observing, SeenInputs, Stamps, UsedFiles } from './inputs.ts';
export type { Key } from './keys.ts';
export type { LoadedPlugin, Provided } from './languages.ts';
export type {
  BreakRecord,
  ChangedLines,
  ChangedLinesOfFile,
  LineProof,
  LineResult,
  LineState,
  OfferedTest,
  TextBreak,
  UnrunCode,
} from './line-proof.ts';
export type {
  BaselineDefinition,
  BaselineTests,
  CruiseRequest,
  Observation,
  ObservationKind,
  Untestable,
} from './observation.ts';
export type {
  Crutch,
  CrutchEdit,
  CrutchKind,
  CrutchRemoval,
  EmptiedFunction,
  Emptyings,
  EmptyingWay,
  Hunk,
  Rewrite,
} from './plain-edit.ts';
export type { PolicyCheck, PolicyFile, Provenance, Provision, Terms } from './policy.ts';
export type { History, HistoryRecord, ObligationMode, Receipt, ToolResult, Who } from './promises.ts';
export type {
  Address,
  Callable,
  ChangedFunction,
  ComparedFunction,
  ComparisonRecord,
  ComparisonState,
  Counterexample,
  Difference,
  Hints,
  Incomparable,
  ObjectValue,
  Replay,
  Replayed,
  ReplaySubject,
  ShownDifference,
  Step,
  TaggedValue,
  Trait,
  Value,
} from './replay.ts';
export type {
  CheckKind,
  Command,
  LockfileImpact,
  Manifest,
  NxTarget,
  Obstacle,
  OtherSuite,
  OwnTool,
  PackageManager,
  PackageScript,
  Project,
  RepositoryModel,
  ScriptCheck,
  Tool,
  Workspace,
} from './repository.ts';
export type {
  BrokenExpectation,
  CheckOutcome,
  CriterionOutcome,
  CriterionState,
  Intermittent,
  NewDependency,
  NewTest,
  Postponed,
  Proof,
  Reproduction,
  Review,
  RunCount,
  ScopeFacts,
  SideSuite,
  Witness,
} from './review.ts';
export type { RuleDefaults, RuleTable } from './rules.ts';
export type { ReviewedShortcut, Shortcut, ShortcutKind, TestPassage } from './shortcut.ts';
export type { Danger, StepGate, StepJudgement } from './step-gate.ts';
export type { Assertion, FileOutline, Hindrance, TestOutline } from './test-outline.ts';
export type { DecisionCover, DiffHunk, FileDiff, TreeDiff } from './tree-diff.ts';
export type { Baseline, Change, Tree, TreeId } from './trees.ts';
export type { BlindSpot, Survey, Trial } from './trial.ts';
export {
  UNVERIFIED_BEHAVIOUR,
  type CheckRecord,
  type Covered,
  type ErrorDocument,
  type NotChecked,
  type PlanDocument,
  type ProofLine,
  type Shard,
  type ShardRecord,
  type Verdict,
  type Violation,
} from './verdict.ts';
export type { SinceBaseline, TypeComparison, WarmOrder, WarmReply, WarmRequest, WarmRun } from './warm.ts';
export type { DeclaredTest, UnneededHunk, Weakness, WeakProof } from './weak-proof.ts';
