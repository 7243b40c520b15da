import type { ComparedFunction, ShownDifference } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD, type Finding } from '../finding.ts';
import { defineRule, WARNS_IN_FINAL } from '../rule.ts';

const LONGEST_ORDER = 1500;

type Needed = Facts<'lineProof' | 'impact' | 'contract' | 'guard' | 'inPlace'>;

export const behaviourChanged = defineRule({
  id: 'behaviour.changed',
  severity: WARNS_IN_FINAL,
  meaning: 'A refactor gives another result, error or effect on its arguments for an input, which is the evidence.',
  asksForTest: true,
  longestEvidence: 2000,
  on: {
    change: (facts: Needed) =>
      (facts.lineProof?.compared ?? []).flatMap((each) => (each.shown ? findingFor(each, each.shown, facts) : [])),
  },
});

function findingFor({ path, name, line, lastLine }: ComparedFunction, shown: ShownDifference, facts: Needed): Finding {
  const { summary, test, beside, order } = shown;
  const added = facts.impact.changes.find((change) => change.path === path)?.added ?? [];
  const [firstChanged = line] = added.find(([first, last]) => first <= lastLine && last >= line) ?? [];
  const script = shellJoin(['node', `${facts.guard.assets}/counterexample.cjs`, order]);
  return {
    identity: `${path} ${name}`,
    file: path,
    line: Math.max(line, firstChanged),
    message: `${summary}.`,
    evidence: test,
    reproduce: facts.inPlace && order.length <= LONGEST_ORDER ? { via: 'shell', line: script } : VIA_GUARD,
    nextAction: `Restore what ${name} did, and add this test beside ${beside}. If the difference is meant, this is no refactor: oguard amend --kind KIND`,
    objective: facts.contract,
  };
}
