import { causeOf } from '@oguard/common';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';
import { defineRule, WARNS } from '../rule.ts';
import { provesNothing, whoFails, type InheritedFailures } from '../shared/inherited.ts';
import { placeOf } from '../shared/places.ts';

/** Further causes share one warning. */
const MOST_WARNINGS = 3;

/** It ran only because its suite has one process: it covers no change, and the contract does not name it. */
const isUnrelated = ({ outcome: { check } }: InheritedFailures[0]): boolean =>
  check.suite?.runsInOneProcess === true && check.files.length > 0 && check.covers.length === 0 && check.distance > 0;

export const testInherited = defineRule({
  id: 'test.inherited',
  severity: WARNS,
  meaning: 'A test that reaches the change, or a command with unread output, fails on the baseline too.',
  on: {
    inheritedFailures(causes, facts) {
      // A cause that leaves changed code unseen is reported by `check.unknown`.
      const harmless = causes.filter(({ unseen, failures }) => unseen.length === 0 && !failures.every(isUnrelated));
      const warnings = harmless
        .slice(0, MOST_WARNINGS)
        .map(({ identity, failures }) => warning(failures, identity, `: ${causeOf(failures[0].failure)}`, facts));
      const [next, ...rest] = harmless.slice(MOST_WARNINGS).flatMap(({ failures }) => failures);
      return next ? [...warnings, warning([next, ...rest], 'other causes', ', for other reasons.', facts)] : warnings;
    },
  },
});

function warning(failures: InheritedFailures, identity: string, ending: string, facts: Facts<'impact' | 'files'>): Finding {
  const { check } = failures[0].outcome;
  const { file, line } = failures[0].failure;
  return {
    identity,
    ...placeOf(facts, file !== undefined && facts.files.has(file) ? { check, file, line } : { check }),
    message: `${whoFails(failures)} on the baseline too${ending}`,
    evidence: provesNothing(failures),
    reproduce: { via: 'check', check },
    nextAction: 'The change did not cause this. Remove the cause if you can, or tell the user what it leaves unchecked.',
  };
}
