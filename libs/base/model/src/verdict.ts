import type { StoppedReuse } from './execution.ts';
import type { Skipped } from './check.ts';
import type { Severity, TaskKind } from './contract.ts';
import type { Level, Mode } from './impact.ts';
import type { ChangedLines } from './line-proof.ts';
import type { Receipt } from './promises.ts';
import type { ComparisonRecord } from './replay.ts';
import type { CheckKind } from './repository.ts';
import type { CriterionState, NewTest } from './review.ts';
import type { Change } from './trees.ts';

/** The change that a question is about. */
export interface Covered {
  /** The trees before and after it. */
  from: string;
  to: string;
  /** Set when an answer is about the whole change to these files, with a digest of that change. */
  files?: string[];
  content?: string;
}

export interface Violation {
  id: string;
  /** Set when `id` names the content that a person is asked about. This stays the same when that content changes. */
  topic?: string;
  rule_id: string;
  rule_version: number;
  severity: Severity;
  basis: 'fact' | 'inference';
  file: string;
  line: number;
  message: string;
  evidence: string;
  reproduce: string;
  next_action: string;
  needs_approval?: true;
  /** The agent's open request, an amendment or an exception, whose approval would settle it. */
  request_id?: string;
  /** Set when a person is asked about it, or was. */
  covers?: Covered;
  /** A person has rejected it. */
  rejected?: true;
  consumers?: string[];
  /** The unfinished session that it was carried over from. */
  carried_from?: string;
  /** For a crash: the line of the code under test that threw. */
  thrown_at?: { file: string; line: number };
  /** A test that was written for the objective fails, as it does without the fix or the feature. In fast mode it only warns. */
  progress?: true;
  /** A check cannot run, for a cause that the change did not make, such as a missing tool or a config that was broken before. */
  preexisting?: true;
  /** It only says what no test could show, which `not_checked` says too. There is nothing to mend. */
  unverified?: true;
  baseline: string;
  command: string;
  input_hash: string;
}

export interface CheckRecord {
  id: string;
  kind: CheckKind;
  project: string;
  status: 'passed' | 'failed' | 'inherited' | 'flaky' | 'unknown' | 'pending';
  cached: boolean;
  /** For final mode: why the result of an earlier tree still holds. */
  reused?: string;
  /** For fast mode: how many of the file's tests ran, where that is not all. */
  tests?: { run: number; of: number };
  rule_version: number;
  baseline: string;
  command: string;
  input_hash: string;
  nx_hash?: string;
  nx_cache_hit?: boolean;
  /** For a result from the remote cache: the public key that signed it, or `any`. */
  remote?: string;
  duration_ms?: number;
  log?: string;
}

/** A suite, script or tool of an affected project that was left out. */
export interface NotChecked {
  id: string;
  reason: string;
}

/** The id of the entry in `not_checked` for a change that no test can show. Its reason is a sentence for the user. */
export const UNVERIFIED_BEHAVIOUR = 'behaviour';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** What `merge` needs of a shard's run. */
export interface ShardRecord extends Shard {
  /** The guard's build, and a digest of the contract and the policy. */
  build: string;
  terms: string;
  flags: { base?: string; contract?: string; commit?: string; staged?: boolean; approved?: string[] };
  /** Its results, packed in a form that only this build reads. */
  evidence: string;
}

export interface Verdict {
  schema_version: 1;
  status: 'pass' | 'warn' | 'block';
  mode: Mode;
  session: string | null;
  kind: TaskKind;
  baseline: string;
  /** The git tree that was judged. */
  tree: string;
  next: 'continue' | 'correct' | 'ask_human';
  complete: boolean;
  impact: {
    risk: Level;
    modules: string[];
    public_boundaries: string[];
    confidence: Level;
    uncertainty: string[];
    files: string[];
    symbols: string[];
  };
  violations: Violation[];
  acceptance: { id: string; state: CriterionState; evidence: string }[];
  reproduction?: { state: 'proven' | 'unknown'; evidence: string };
  proofs: { id: string; state: 'proven' | 'unknown'; evidence: string }[];
  /** In fast mode, under a bugfix or a feature: how the tests that were written for it stand. */
  new_tests?: NewTest[];
  /** Findings that a person let through, by approving `by`. */
  approved: { id: string; topic?: string; rule_id: string; file: string; by: string }[];
  /** In final mode: where the agent's own promises stand. */
  receipt?: Receipt;
  unverified_constraints: string[];
  drift: {
    scope_expansion: number;
    public_boundary_changes: number;
    unrelated_files: number;
    new_dependencies: number;
    criteria_without_evidence: number;
    cumulative_risk: Level;
  };
  inherited: { rule_id: string; file: string; line: number; message: string }[];
  pending: string[];
  deferred_to_ci: string[];
  not_checked: NotChecked[];
  /** In final mode, unless a test fails anew. */
  changed_lines?: ChangedLines | undefined;
  /** For a refactor, whenever there is `changed_lines`. */
  compared_functions?: ComparisonRecord[] | undefined;
  checks: CheckRecord[];
  /** Absent from verdicts that an earlier release stored. */
  checks_passed?: number;
  checks_run: number;
  checks_cached: number;
  /** Those of the cached ones that passed on an earlier tree. Absent when there is none. */
  checks_reused?: number;
  reuse_stopped?: StoppedReuse[];
  checks_skipped: number;
  duration_ms: number;
  /** Set when it judges one share of the checks, and nothing else. */
  shard?: ShardRecord;
  /** How many entries were cut from each list. */
  omitted?: Record<string, number>;
}

export interface PlanDocument {
  schema_version: 1;
  mode: Mode;
  session: string | null;
  baseline: string;
  impact: Omit<Verdict['impact'], 'files' | 'symbols'>;
  changes: (Pick<Change, 'path' | 'status' | 'from'> & { project: string; symbols: string[] })[];
  checks: (Skipped & { command: string; input_hash: string; cannot_run?: string })[];
  skipped: Skipped[];
}

export interface ProofLine {
  id: string;
  statement: string;
  state: CriterionState;
  evidence: string;
}

export interface ErrorDocument {
  status: 'error';
  error: { code: string; message: string; next_action: string; file?: string };
}
