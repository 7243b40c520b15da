import { keepsBehaviour } from '@oguard/contract';
import type { BuiltInRule, FactSet, Finding, PlannedCheck } from '@oguard/model';
import { counted, listed } from '@oguard/util';
import { ASK, viaCheck, viaGuard } from './places.ts';

export const expectations: BuiltInRule = (facts) => {
  const strict = keepsBehaviour(facts.contract);
  return facts.expectations.map(({ file, title, line, evidence }): Finding => {
    const now = facts.baselineTests.moved.find(({ from, was }) => from === file && was === title);
    return {
      rule: 'test.expectation-changed',
      basis: 'fact',
      identity: `${file} ${title}`,
      ...(strict ? { objective: facts.contract } : { severity: 'warn' }),
      file: now?.file ?? facts.impact.changes.find(({ from }) => from === file)?.path ?? file,
      line: now?.line ?? line,
      message: `The baseline's version of ${title === undefined ? file : `"${title}"`} fails on this code.`,
      evidence,
      ...viaGuard(facts),
      nextAction: strict
        ? 'A refactor keeps behaviour: restore the test, and mend the code. If behaviour has to change, ask: oguard amend --kind KIND --reason TEXT'
        : 'Keep the new expectation only if the objective changes this behaviour, and tell the user.',
    };
  });
};

function redefined(facts: FactSet, check: PlannedCheck, tests: string[], place: { file: string; line: number }): Finding {
  return {
    rule: 'test.weakened',
    basis: 'fact',
    identity: `redefined ${check.id} ${place.file} ${tests.join(' ')}`,
    coversFiles: [place.file],
    ...place,
    message: `${check.id} fails on this code as the baseline defines it, and passes only as ${place.file} defines it now.`,
    evidence:
      tests.length > 0 ? `It no longer notices failures in ${listed(tests, 6)}.` : 'The old definition passes on the baseline.',
    ...viaGuard(facts),
    nextAction: `Restore what ${place.file} ran and mend the code, or ask a person, who answers with: oguard approve {id}`,
    needsPerson: true,
    removal: true,
  };
}

/** Tests that only a run shows to be lost. */
export const losses: BuiltInRule = (facts) =>
  facts.losses.flatMap(({ check, how, titles, file, line }): Finding[] => {
    if (facts.observations.some((seen) => seen.file === file && seen.titles?.some((title) => titles.includes(title)))) return [];
    // The rows may be the product's own data, which the task is free to drop.
    if (how === 'shrunk')
      return [
        {
          rule: 'test.weakened',
          basis: 'inference',
          identity: `${how} ${file} ${check.id} ${titles.join(' ')}`,
          file,
          line,
          message: `${check.files[0]} has fewer cases, since ${file} lost rows.`,
          evidence: `Run at the baseline: ${listed(titles, 6)}`,
          ...viaCheck(facts, check),
          nextAction: 'Restore the rows, unless the objective takes them away.',
        },
      ];
    if (how === 'redefined') return [redefined(facts, check, titles, { file, line })];
    return [
      {
        rule: 'test.weakened',
        basis: 'fact',
        identity: `${how} ${file} ${titles.join(' ')}`,
        file,
        line,
        evidence: `Run at the baseline: ${listed(titles, 6)}`,
        ...viaCheck(facts, check),
        ...(how === 'skipped'
          ? {
              message: `${file} now skips ${counted(titles.length, 'test')} that ran at the baseline.`,
              nextAction: 'Undo what makes it skip: a helper, a config or a condition.',
            }
          : {
              message:
                how === 'fewer'
                  ? `${file} has fewer cases, because data that it imports changed.`
                  : `${file} still has ${counted(titles.length, 'test')} that the runner no longer finds or gets to.`,
              nextAction: how === 'fewer' ? ASK : `Undo what hides it: a hook, a config, a condition or an early exit. ${ASK}`,
              needsPerson: true,
              removal: true,
            }),
      },
    ];
  });
