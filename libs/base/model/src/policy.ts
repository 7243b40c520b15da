import type { Severity } from './contract.ts';
import type { DriftThresholds, PolicyCheck, PolicyFile } from './generated/policy.ts';

export type { PolicyCheck, PolicyFile };

export interface Provenance {
  layer: 'organisation' | 'global' | 'module';
  file: string;
  line: number;
  /** The folder that it governs; `.` is the root. */
  folder: string;
}

/** `paths` are globs from the repository root. None means the whole folder. */
export type Terms =
  | { type: 'check'; check: PolicyCheck }
  | { type: 'commands'; value: number | boolean }
  | { type: 'invariant'; check: string; paths?: string[]; severity: Severity }
  | { type: 'forbid'; pattern?: string; ast?: string; paths?: string[]; message?: string; severity: Severity }
  | { type: 'licences'; allow?: string[]; deny: string[] }
  | { type: 'limit'; most: number }
  | { type: 'drift'; when: DriftThresholds; severity: Severity }
  | { type: 'severity'; severity: Severity }
  | { type: 'protected-branch' }
  | { type: 'watcher'; state: 'on' | 'off' }
  | { type: 'obligations'; mode: 'off' | 'report' | 'enforce' }
  | { type: 'proof-budget'; seconds: number }
  | { type: 'plugin' }
  | { type: 'organisation'; policy: string; keys: string[] }
  | { type: 'trust'; keys: string[] };

/** One entry of one policy file. Its `id` is unique among those of its type there. */
export type Provision<T extends Terms['type'] = Terms['type']> = Extract<Terms, { type: T }> & { id: string; from: Provenance };
