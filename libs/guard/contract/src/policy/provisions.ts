// Looks things up among the entries of all policy files.
import type { Provision, Terms } from '@oguard/model';

/** The budget for line proof, unless the policy gives one. */
export const DEFAULT_PROOF_SECONDS = 30;

export const provisionsOf = <T extends Terms['type']>(provisions: Provision[], type: T): Provision<T>[] =>
  provisions.filter((provision) => provision.type === type) as Provision<T>[];

/** Undefined where the policy does not say. */
export const trustedFor = (provisions: Provision[], what: 'approvers' | 'evidence'): string[] | undefined =>
  provisionsOf(provisions, 'trust').find(({ id }) => id === what)?.keys;

/** The entry that sets a rule's severity for the whole repository. Of two, the stricter holds. */
export function statedSeverity(provisions: Provision[], rule: string): Provision<'severity'> | undefined {
  const stated = provisionsOf(provisions, 'severity').filter(({ id, from }) => id === rule && from.layer !== 'module');
  return stated.find(({ severity }) => severity === 'block') ?? stated[0];
}
