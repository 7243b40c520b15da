import { objectivesOf } from '@oguard/contract';
import { isCode, isToolConfig, languageOf } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD } from '../finding.ts';
import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';
import { placeOf, placeOfChange } from '../shared/places.ts';
import type { SetupFacts } from '../shared/preexisting.ts';
import { insteadOfNewTest } from '../shared/proofs.ts';
import { whyNoReproduction, type UntestableFacts } from '../shared/unverified.ts';

export const bugfixNoReproduction = defineRule({
  id: 'bugfix.no-reproduction',
  severity: { ...BLOCKS_IN_FINAL, varies: true },
  meaning: 'A bugfix has nothing that fails before it and passes after it.',
  on: {
    reproduction(
      { state, evidence, witness },
      facts: SetupFacts & UntestableFacts & Facts<'contract' | 'session' | 'reproduction'>,
    ) {
      if (state === 'proven' || state === 'pending' || whyNoReproduction(facts)) return [];
      const fix = facts.impact.changes.filter(({ role }) => role !== 'test' && role !== 'prose');
      const base = {
        coversFiles: fix.filter(({ role }) => role !== 'guard').map(({ path }) => path),
        objective: objectivesOf(facts.contract).find(({ kind }) => kind === 'bugfix'),
        evidence,
        reproduce: VIA_GUARD,
      };
      if (state === 'untestable')
        return {
          ...base,
          identity: `${facts.session} untestable ${evidence}`,
          ...placeOfChange(facts),
          message: 'The bug is said to be untestable.',
          nextAction: 'Ask a person whether the fix may go without a test. They answer with: oguard approve {id}',
          needsPerson: true,
        };
      const typesOnly = fix.length > 0 && fix.every(({ role, runtime }) => role === 'source' && !runtime);
      const settingsOnly = fix.length > 0 && fix.every(({ path }) => isToolConfig(path) || !(isCode(path) || languageOf(path)));
      const withTest = settingsOnly
        ? 'Add a test or a script that fails without the fix: oguard prove reproduction --check SCRIPT. If none can, ask the user: oguard prove reproduction --untestable REASON'
        : 'Add a regression test that fails without the fix, by calling code that the baseline has. A script that does so will do too: oguard prove reproduction --check SCRIPT';
      return {
        ...base,
        identity: 'missing',
        ...placeOf(facts, witness),
        message: 'No test fails on the baseline and passes now, so the fix is not proven.',
        nextAction: typesOnly ? 'The fix leaves the emitted JavaScript as it was. Add a type test if it can have one.' : withTest,
        severity: typesOnly ? 'warn' : undefined,
        ...insteadOfNewTest(facts),
      };
    },
  },
});
