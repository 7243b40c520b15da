import type { CriterionOutcome } from '@oguard/model';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD } from '../finding.ts';
import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { aboutCriterion } from '../shared/proofs.ts';

export const acceptanceUnknown = defineRule({
  id: 'acceptance.unknown',
  severity: BLOCKS_IN_FINAL,
  meaning: 'A criterion has no passing evidence.',
  setOffBy: ['criterion'],
  on: {
    criterion(outcome, facts: Facts<'impact'>) {
      if (outcome.state !== 'unknown') return [];
      return {
        ...aboutCriterion(outcome, facts),
        message: `${outcome.criterion.id} is not proven: ${outcome.criterion.statement}`,
        reproduce: VIA_GUARD,
        nextAction: howToProve(outcome),
      };
    },
  },
});

function howToProve({ criterion: { id }, lacks, owner }: CriterionOutcome): string {
  if (owner)
    return `The script ${owner.script} owns that test, and may touch real services. To run it: oguard prove ${id} ${owner.flags}`;
  switch (lacks) {
    case 'script':
      return `Add that file to a test script, or bind another test: oguard prove ${id} --test 'FILE::TITLE'`;
    case 'runner':
      return `Bind the whole command that tests it: oguard prove ${id} --check test`;
    case 'result':
      return 'Remove what keeps its check from giving a result, then check again.';
    case undefined:
      return `Write a passing test for it, and bind it: oguard prove ${id} --test 'FILE::TITLE'`;
  }
}
