import type { CriterionOutcome } from '@oguard/model';
import { VIA_GUARD } from '../finding.ts';
import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { hasOldObstacle, ifTestsCannotRun, NOT_THIS_CHANGE, PREEXISTING, type SetupFacts } from '../shared/preexisting.ts';
import { aboutCriterion } from '../shared/proofs.ts';
import {
  isOnlyCommentedOn,
  TRY_IT,
  UNVERIFIED,
  WHY_UNVERIFIED,
  whyNoEvidence,
  type UntestableFacts,
} from '../shared/unverified.ts';

export const acceptanceUnknown = defineRule({
  id: 'acceptance.unknown',
  severity: { ...BLOCKS_IN_FINAL, varies: true },
  meaning: 'A criterion has no passing evidence.',
  setOffBy: ['criterion'],
  on: {
    criterion(outcome, facts: SetupFacts & UntestableFacts) {
      // `test.vacuous` speaks for a test that cannot fail.
      if (outcome.state !== 'unknown' || outcome.lacks === 'strength') return [];
      const finding = {
        ...aboutCriterion(outcome, facts),
        message: `${outcome.criterion.id} is not proven: ${outcome.criterion.statement}`,
        reproduce: VIA_GUARD,
        nextAction: howToProve(outcome),
      };
      const why = whyNoEvidence(outcome, facts);
      if (why) return { ...finding, severity: 'warn', evidence: WHY_UNVERIFIED[why], nextAction: TRY_IT, marks: UNVERIFIED };
      if (!outcome.owner && isOnlyCommentedOn(outcome.criterion.statement, facts) && outcome.criterion.require.length === 0)
        return { ...finding, nextAction: `Only comments changed, so make the change that it asks for. ${finding.nextAction}` };
      const stopped = facts.checkOutcomes.find(({ check }) => check === outcome.witness?.check && check.command.kind !== 'test');
      if (stopped)
        return hasOldObstacle(stopped, facts) ? { ...finding, nextAction: NOT_THIS_CHANGE, marks: PREEXISTING } : finding;
      return { ...finding, ...(!outcome.owner && ifTestsCannotRun(facts)) };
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
    case 'assertion':
      return `Assert it in that test too, or write a test for it and bind that: oguard prove ${id} --test 'FILE::TITLE'`;
    case 'strength':
    case undefined:
      return `Write a passing test for it, and bind it: oguard prove ${id} --test 'FILE::TITLE'`;
  }
}
