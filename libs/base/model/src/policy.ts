import type { DriftThresholds, PolicyCheck } from './generated/policy.ts';
import type { Severity } from './verdict.ts';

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
  | { type: 'plugin' }
  | { type: 'organisation'; policy: string; keys: string[] }
  | { type: 'trust'; keys: string[] };

/** One entry of one policy file. Its `id` is unique among those of its type there. */
export type Provision<T extends Terms['type'] = Terms['type']> = Extract<Terms, { type: T }> & { id: string; from: Provenance };

export const provisionsOf = <T extends Terms['type']>(provisions: Provision[], type: T): Provision<T>[] =>
  provisions.filter((provision) => provision.type === type) as Provision<T>[];

export const DISCOVERED_KINDS = ['test', 'typecheck', 'lint'] as const;

export const isDiscoveredKind = (name: string): boolean => (DISCOVERED_KINDS as readonly string[]).includes(name);

/** A module's check goes by its own name unless another policy file uses that too. */
export function nameOfCheck(check: Provision<'check'>, all: Provision<'check'>[]): string {
  const isShared = (): boolean => all.some((other) => other !== check && other.id === check.id);
  return check.from.layer === 'module' && isShared() ? `${check.from.folder}:${check.id}` : check.id;
}

/** Undefined where the policy does not say. */
export const trustedFor = (provisions: Provision[], what: 'approvers' | 'evidence'): string[] | undefined =>
  provisionsOf(provisions, 'trust').find(({ id }) => id === what)?.keys;

/** The entry that sets a rule's severity for the whole repository. Of two, the stricter holds. */
export function statedSeverity(provisions: Provision[], rule: string): Provision<'severity'> | undefined {
  const stated = provisionsOf(provisions, 'severity').filter(({ id, from }) => id === rule && from.layer !== 'module');
  return stated.find(({ severity }) => severity === 'block') ?? stated[0];
}
