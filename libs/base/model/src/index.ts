export { topicOf, type Approvals, type Matter } from './approval.ts';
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
  Key,
  PlannedCheck,
  Proposal,
  Proposals,
  RunRequest,
  RunSpec,
  Skipped,
  ToolDriver,
  WarmReply,
  WarmRequest,
} from './check.ts';
export { LAYERS, type CompiledContract, type CompiledRule } from './compiled.ts';
export {
  isOnly,
  keepsBehaviour,
  MIGRATION_STEPS,
  objectivesOf,
  restartIdentity,
  TASK_KINDS,
  type Amendment,
  type Contract,
  type Criterion,
  type Decision,
  type Exception,
  type Metric,
  type Request,
  type Requirement,
  type Session,
  type TaskKind,
} from './contract.ts';
export type { Conversation, TestGap } from './conversation.ts';
export type { EventType, HookEvent, Reply, Sandbox, ToolUse } from './events.ts';
export {
  LARGEST_REPORT_MB,
  type Executed,
  type ExecutionRecord,
  type Failure,
  type JobOutcome,
  type NxRecord,
  type Reading,
  type Result,
  type RunEvidence,
  type TestCase,
  type TrackRecord,
} from './evidence.ts';
export type { CacheStatus, Chain, ExplainedCheck, ExplainedRule, Explanation } from './explanation.ts';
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
export { traceName, type CodeFrame, type PastVerdict, type Trace, type TracedCheck, type TracedProject } from './history.ts';
export type { Alias, ChangedFile, ChangeRole, Footprint, ImpactSet, Level, Mode, Radius, SelectedTest, Suite } from './impact.ts';
export {
  inputName,
  MISSING,
  parseInput,
  UNSTEADY,
  type InputGroup,
  type InputKind,
  type Observed,
  type ObservedCause,
  type Observing,
  type SeenInputs,
  type Stamps,
  type UsedFiles,
} from './inputs.ts';
export type { Language, LoadedPlugin, Provided } from './languages.ts';
export { DRIFT_SIGNALS, meaningOf } from './meanings.ts';
export type {
  Cursor,
  Directive,
  History,
  HistoryRecord,
  LedgerEntry,
  Obligation,
  ObligationMode,
  Predicate,
  Receipt,
  ToolResult,
  Who,
} from './obligation.ts';
export type { BaselineDefinition, BaselineTests, CruiseRequest, Observation, ObservationKind } from './observation.ts';
export {
  DISCOVERED_KINDS,
  isDiscoveredKind,
  nameOfCheck,
  provisionsOf,
  statedSeverity,
  trustedFor,
  type Provenance,
  type Provision,
  type Terms,
} from './policy.ts';
export type {
  Baseline,
  Change,
  CheckKind,
  Command,
  LockfileImpact,
  Manifest,
  NxTarget,
  Obstacle,
  OtherSuite,
  PackageManager,
  PackageScript,
  Project,
  RepositoryModel,
  ScriptCheck,
  Tool,
  Tree,
  TreeId,
  Workspace,
} from './repository.ts';
export type {
  BrokenExpectation,
  CheckOutcome,
  CriterionOutcome,
  CriterionState,
  FactSet,
  Intermittent,
  Proof,
  Reproduction,
  Review,
  RunCount,
  SideSuite,
  Witness,
} from './review.ts';
export { BUILT_IN_RULES, INFERRED_SIGNALS } from './rules.ts';
export type {
  CheckView,
  ConversationView,
  DecisionView,
  ObjectiveView,
  OfferView,
  PageAction,
  PageData,
  PageReply,
  SettingsView,
  Snapshot,
  VerdictView,
  WatcherBill,
} from './snapshot.ts';
export type { Danger, StepGate, StepJudgement } from './step-gate.ts';
export type { Assertion, FileOutline, Hindrance, TestOutline } from './test-outline.ts';
export {
  validateContract,
  validatePolicy,
  type ContractFile,
  type PolicyCheck,
  type PolicyFile,
  type SchemaError,
  type Validator,
} from './validators.ts';
export type {
  BuiltInRule,
  CheckRecord,
  ErrorDocument,
  Finding,
  NotChecked,
  PlanDocument,
  ProofLine,
  Severity,
  Shard,
  ShardRecord,
  Verdict,
  Violation,
} from './verdict.ts';
