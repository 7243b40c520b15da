import type { CompiledRule } from './compiled.ts';
import type { Requirement, Severity } from './contract.ts';
import type { Mode } from './impact.ts';
import type { ChangedLinesOfFile, LineState } from './line-proof.ts';
import type { ComparisonRecord } from './replay.ts';
import type { CheckKind } from './repository.ts';
import type { CriterionState } from './review.ts';
import type { Change } from './trees.ts';
import type { Violation } from './verdict.ts';

/** How a change reaches a check. Each step's file imports the one before it, and the first imports `changed`. */
export interface Chain {
  changed: string;
  symbols: string[];
  /** A step has no line if it goes through a runner's alias, a build's output or a file that is gone. */
  steps: { file: string; line?: number; specifier?: string }[];
}

export interface CacheStatus {
  /** What the next check would find. */
  state: 'hit' | 'miss';
  reason: string;
  /** For a miss: the inputs that differ from its last run's. For a hit: those that made that run necessary. */
  changed_inputs: string[];
}

export interface ExplainedCheck {
  id: string;
  kind: CheckKind;
  reason: string;
  command: string;
  /** Where the command was found. */
  origin: string;
  cannot_run?: string | undefined;
  chains: Chain[];
  cache: CacheStatus;
}

export interface ExplainedRule {
  id: string;
  meaning: string;
  severity: Record<Mode, Severity | 'silent'>;
  /** Strongest first. */
  sources: CompiledRule[];
}

/** `cannot_run` is a changed line with no code that runs in production, such as a type, a comment or a test. */
export interface ExplainedLine extends Omit<ChangedLinesOfFile['lines'][number], 'state'> {
  state: LineState | 'unchanged' | 'cannot_run' | 'unmeasured';
  /** Why it was not measured. */
  reason?: string | undefined;
  /** No file has changed since it was measured. */
  current?: boolean;
  /** For a refactor: how the function that holds it compares with its old version. */
  compared?: ComparisonRecord | undefined;
}

/** The members that a subject has no use for are absent or empty. */
export interface Explanation {
  schema_version: 1;
  subject: string;
  type: 'criterion' | 'rule' | 'finding' | 'test' | 'file' | 'check';
  mode: Mode;
  baseline: string;
  file?: {
    path: string;
    project: string;
    status: Change['status'] | 'unchanged';
    symbols: string[];
    /** Only comments or layout differ. */
    cosmetic: boolean;
    scope: 'inside' | 'outside' | 'unrelated' | 'sensitive' | null;
    /** How the change reaches it, if it is unchanged. */
    chains: Chain[];
  };
  /** For `FILE:LINE`. */
  line?: ExplainedLine | undefined;
  rule?: ExplainedRule;
  criterion?: { id: string; statement: string; require: Requirement[]; state: CriterionState; evidence: string; source: string };
  checks: ExplainedCheck[];
  /** How many more checks `--full` would show. */
  checks_omitted: number;
  skipped: { id: string; files: string[]; reason: string }[];
  /** Of the last verdict. Null if there is none. */
  findings: Violation[] | null;
}
