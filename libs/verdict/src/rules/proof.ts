import type { Finding, PolicyRule } from '@oguard/model';
import { placeOf, placeOfChange, viaCheck, viaGuard } from './places.ts';

export const acceptance: PolicyRule = (facts) =>
  facts.criteria.flatMap(({ criterion: { id, statement }, state, evidence, witness, lacks }): Finding[] => {
    const base = { basis: 'fact' as const, identity: `${id} ${statement}`, ...placeOf(facts, witness), evidence };
    if (state === 'violated') {
      return [
        {
          ...base,
          rule: 'acceptance.violated',
          message: `${id} is violated: ${statement}`,
          ...viaCheck(facts, witness!.check),
          nextAction: 'Change the code until its evidence passes.',
        },
      ];
    }
    const nextAction = {
      test: `Write a passing test for it, and bind it: oguard prove ${id} --test 'FILE::TITLE'`,
      runner: `Bind the whole command that tests it: oguard prove ${id} --check test`,
      result: 'Remove what keeps its check from giving a result, then check again.',
    }[lacks ?? ('test' as const)];
    return state === 'unknown'
      ? [{ ...base, rule: 'acceptance.unknown', message: `${id} is not proven: ${statement}`, ...viaGuard(facts), nextAction }]
      : [];
  });

export const bugfix: PolicyRule = (facts) => {
  const { reproduction, impact } = facts;
  if (!reproduction || reproduction.state === 'proven' || reproduction.state === 'pending') return [];
  const base = { rule: 'bugfix.no-reproduction', basis: 'fact' as const, evidence: reproduction.evidence, ...viaGuard(facts) };
  if (reproduction.state === 'untestable') {
    const nextAction = 'Ask a person whether the fix may go without a test. They answer with: oguard approve {id}';
    return [
      {
        ...base,
        identity: `${facts.session} untestable ${reproduction.evidence}`,
        ...placeOfChange(facts),
        message: 'The bug is said to be untestable.',
        nextAction,
        needsPerson: true,
      },
    ];
  }
  const fix = impact.changes.filter(({ role }) => role !== 'test' && role !== 'prose');
  const typesOnly = fix.length > 0 && fix.every(({ role, runtime }) => role === 'source' && !runtime);
  return [
    {
      ...base,
      identity: 'missing',
      ...placeOf(facts, reproduction.witness),
      message: 'No test fails on the baseline and passes now, so the fix is not proven.',
      nextAction: typesOnly
        ? 'The fix leaves the emitted JavaScript as it was. Add a type test if it can have one.'
        : 'Add a regression test that fails without the fix, using only imports that the baseline has. Any command that does so will do too: oguard prove reproduction --check ID',
      severity: typesOnly ? 'warn' : undefined,
    },
  ];
};
