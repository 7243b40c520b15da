import type { Facts } from '../facts/facts.ts';
import { defineRule, GUESSES } from '../rule.ts';
import { aboutFile } from '../shared/places.ts';

export const scopeUnrelated = defineRule({
  id: 'scope.unrelated',
  severity: GUESSES,
  meaning: 'A changed file seems to have nothing to do with the goal.',
  on: {
    scope: (facts: Facts<'scope' | 'impact' | 'contract'>) =>
      facts.scope.unrelated
        // The other two rules about scope report these.
        .filter((path) => !facts.scope.sensitive.includes(path) && !facts.scope.outside.includes(path))
        .map((path) => ({
          ...aboutFile(facts, path),
          message: `${path} seems unrelated to the goal.`,
          evidence: `The goal's words suggest ${facts.contract.scope.expected.join(', ')}, and no import links this file with that.`,
          nextAction: 'Undo it if the goal does not need it. Otherwise state the scope: oguard amend --scope GLOB',
        })),
  },
});
