import type { Amendment, ContractFile, Exception, Metric, TaskKind } from './generated/contract.ts';
import type { Baseline, TreeId } from './trees.ts';

export type { Amendment, ContractFile, Exception, Metric, TaskKind };

export type Severity = 'warn' | 'block';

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
  /** The constraints that forbid paths, with the sensitive areas that they gave. `isWhole`: it asks nothing else. */
  boundConstraints?: { text: string; areas: string[]; isWhole: boolean }[];
  scope: { expected: string[]; sensitive: string[] };
  invariants: { id: string; check: string; source?: string; severity?: Severity }[];
  /** How a bugfix with no regression test is to be shown. */
  reproduction?: { check: string } | { untestable: string };
  publicBoundaryChange?: 'require_approval';
  /** Fields that the guard suggested and nobody confirmed. */
  inferred?: ('kind' | 'scope')[];
  metric?: Metric;
  forward?: string;
  compatibility?: string;
  recovery?: string;
  /** For maintenance: the policy's check of that name, if it has one. */
  security?: string;
  conclusion?: string;
  /** The loosening halves of amendments. The other fields do not show them until they are approved. */
  amendments?: Amendment[];
  exceptions?: Exception[];
  /** How it is looser than an unfinished session with the same goal. */
  loosenedByRestart?: string[];
  /** A hook judges an agent that has no objective. Its new tests are credited, though none is owed, and it can ask for exceptions. */
  undeclared?: true;
  /** Set when one change carries several saved contracts, and this one is their sum. */
  parts?: Contract[];
}

export type Decision = 'approved' | 'rejected';

/** Something that the agent asked a person for. */
export type Request = { id: string; identity: string; summary: string; decision: Decision | undefined } & (
  | { amendment: Amendment }
  | { exception: Exception }
);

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
  /** The key of the conversation whose work it is, once that is known. */
  conversation?: string | undefined;
  /** A check has seen work done under it. */
  begun?: boolean;
  /** The working tree when it was started. */
  startTree?: TreeId;
  /** The contract of an unfinished session with the same goal, which this one took the place of. */
  owed?: Contract;
  /** Of a session that was not finished: the files that it had changed. */
  leftChanged?: string[];
  /** Of a session that was not finished: the findings that outlive it while they hold. */
  leftOpen?: string[];
}
