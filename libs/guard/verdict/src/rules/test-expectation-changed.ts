import { keepsBehaviour } from '@oguard/contract';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD } from '../finding.ts';
import { BLOCKS, defineRule } from '../rule.ts';

export const testExpectationChanged = defineRule({
  id: 'test.expectation-changed',
  severity: { ...BLOCKS, varies: true },
  meaning: "The baseline's version of a test fails on the new code.",
  on: {
    brokenExpectation({ file, title, line, evidence }, facts: Facts<'contract' | 'baselineTests' | 'impact'>) {
      const now = facts.baselineTests.moved.find(({ from, was }) => from === file && was === title);
      const base = {
        identity: `${file} ${title}`,
        file: now?.file ?? facts.impact.changes.find(({ from }) => from === file)?.path ?? file,
        line: now?.line ?? line,
        message: `The baseline's version of ${title === undefined ? file : `"${title}"`} fails on this code.`,
        evidence,
        reproduce: VIA_GUARD,
      };
      if (keepsBehaviour(facts.contract))
        return {
          ...base,
          objective: facts.contract,
          nextAction:
            'A refactor keeps behaviour: restore the test, and mend the code. If behaviour has to change, ask: oguard amend --kind KIND --reason TEXT',
        };
      return {
        ...base,
        severity: 'warn',
        nextAction: 'Keep the new expectation only if the objective changes this behaviour, and tell the user.',
      };
    },
  },
});
