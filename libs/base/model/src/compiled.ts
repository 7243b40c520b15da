import type { Contract, Criterion, Severity, TaskKind } from './contract.ts';

export type Layer = 'organisation' | 'global' | 'module' | 'task' | 'inferred' | 'default';

export interface CompiledRule {
  id: string;
  type: string;
  /** In final mode. Absent for a rule that only supplies a command or a fact. */
  severity?: Severity | undefined;
  layer: Layer;
  /** 0 is the strongest. */
  precedence: number;
  /** The file and line, or whatever else it came from. */
  provenance: string;
  terms: object;
  /** Why it has no effect. */
  ignored?: string;
}

export interface CompiledContract {
  schema_version: 1;
  session: string | null;
  kind: TaskKind;
  goal: string;
  baseline: string;
  inferred: string[];
  acceptance: Pick<Criterion, 'id' | 'statement' | 'require'>[];
  scope: Contract['scope'];
  rules: CompiledRule[];
  awaiting_approval: string[];
}
