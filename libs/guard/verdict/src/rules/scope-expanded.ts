import type { Facts } from '../facts/facts.ts';
import { defineRule, WARNS_THEN_BLOCKS } from '../rule.ts';
import { aboutFile } from '../shared/places.ts';
import { ownersLine } from '../shared/scope.ts';

export const scopeExpanded = defineRule({
  id: 'scope.expanded',
  severity: WARNS_THEN_BLOCKS,
  meaning: 'A file outside the declared scope changed.',
  on: {
    scope: (facts: Facts<'scope' | 'impact' | 'contract' | 'owners'>) =>
      facts.scope.outside
        .filter((path) => !facts.scope.sensitive.includes(path))
        .map((path) => ({
          ...aboutFile(facts, path),
          message: `${path} is outside the declared scope.`,
          evidence: `The scope is: ${facts.contract.scope.expected.join(', ')}${ownersLine(path, facts)}`,
          nextAction: 'Undo the change to this file, or ask for a wider scope: oguard amend --scope GLOB --reason TEXT',
        })),
  },
});
