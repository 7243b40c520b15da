import { DEFAULT_PROOF_SECONDS, provisionsOf } from '@oguard/contract';
import type { Provision } from '@oguard/model';

/** How long a final check may spend on breaking changed lines. */
export function proofBudgetMs(provisions: Provision[]): number {
  const stated = provisionsOf(provisions, 'proof-budget').filter(({ from }) => from.layer !== 'module');
  const ofPolicy = stated.length > 0 ? Math.max(...stated.map(({ seconds }) => seconds)) : DEFAULT_PROOF_SECONDS;
  const ofVariable = Number.parseFloat(process.env.OGUARD_PROOF_BUDGET ?? '');
  return Math.round(1000 * (ofVariable >= 0 ? ofVariable : ofPolicy));
}
