import { constraintStates } from '@oguard/contract';
import type { Contract } from '@oguard/model';
import { matcher } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { UNDO_OR_ASK } from '../finding.ts';
import { BLOCKS, defineRule } from '../rule.ts';
import { aboutFile } from '../shared/places.ts';
import { ownersLine } from '../shared/scope.ts';

export const scopeSensitive = defineRule({
  id: 'scope.sensitive',
  severity: BLOCKS,
  meaning: 'A file in a sensitive area changed.',
  on: {
    scope: (facts: Facts<'scope' | 'impact' | 'contract' | 'session' | 'owners'>) =>
      facts.scope.sensitive.map((path) => ({
        ...aboutFile(facts, path),
        identity: `${facts.session} ${path}`,
        message: `${path} is in a sensitive area.`,
        evidence: `${whySensitive(path, facts.contract)}${ownersLine(path, facts)}`,
        nextAction: UNDO_OR_ASK,
        needsPerson: true,
      })),
  },
});

function whySensitive(path: string, contract: Contract): string {
  const constraint = constraintStates(contract).find(({ sensitive = [] }) => matcher(sensitive)(path));
  return constraint
    ? `A constraint says: ${constraint.text}`
    : `The contract marks as sensitive: ${contract.scope.sensitive.join(', ')}`;
}
