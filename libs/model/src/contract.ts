import type { TaskKind } from './generated/contract.ts';
import type { Baseline } from './repository.ts';

export type { TaskKind };

export const TASK_KINDS: readonly TaskKind[] = [
  'feature',
  'bugfix',
  'refactor',
  'improvement',
  'migration',
  'maintenance',
  'investigation',
  'discovery',
];

export type Requirement = { test: string } | { check: string };

/** Something that the agent asked to be let off. Once the work has begun, that takes a person. */
export interface Waiver {
  reason: string;
  needsApproval: boolean;
}

export interface Criterion {
  id: string;
  statement: string;
  require: Requirement[];
  notApplicable?: Waiver;
}

export interface Contract {
  kind: TaskKind;
  goal: string;
  acceptance: Criterion[];
  constraints: string[];
  scope: { expected: string[]; sensitive: string[] };
  invariants: { id: string; check: string; source?: string }[];
  /** How a bugfix with no regression test is to be shown. */
  reproduction?: { check: string } | { untestable: string };
  publicBoundaryChange?: 'require_approval';
}

export interface Session {
  id: string;
  /** Null when it was started on a detached HEAD. */
  branch: string | null;
  /** The branches that existed then, and so were not made from it. */
  olderBranches: string[];
  /** HEAD when it was started. */
  head: string;
  baseline: Baseline;
  contract: Contract;
  /** The contract as first declared. */
  original: Contract;
  state: 'open' | 'finished' | 'abandoned' | 'replaced';
  startedAt: number;
}
