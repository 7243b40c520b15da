// The names by which a policy and a contract refer to checks.
import type { Provision } from '@oguard/model';

export const DISCOVERED_KINDS = ['test', 'typecheck', 'lint'] as const;

export const isDiscoveredKind = (name: string): boolean => (DISCOVERED_KINDS as readonly string[]).includes(name);

/** A module's check goes by its own name unless another policy file uses that too. */
export function nameOfCheck(check: Provision<'check'>, all: Provision<'check'>[]): string {
  const isShared = (): boolean => all.some((other) => other !== check && other.id === check.id);
  return check.from.layer === 'module' && isShared() ? `${check.from.folder}:${check.id}` : check.id;
}
