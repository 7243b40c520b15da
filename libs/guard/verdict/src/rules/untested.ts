import type { BuiltInRule, CheckOutcome, Finding, SideSuite } from '@oguard/model';
import { groupBy, isCode, isInside, isNamedAsTest, isToolConfig, languageOf, listed, unique, wordsOf } from '@oguard/util';
import { placeOfChange } from './places.ts';
import { obstacleOf, unknown } from './unknowns.ts';

function provesSomething({ check, result, flaky }: CheckOutcome): boolean {
  if (check.command.tool === 'other') return result?.status === 'passed' || flaky.length > 0;
  return flaky.length > 0 || (result?.tests.some((test) => test.status === 'passed') ?? false);
}

/** Every Rust library is run as a test, whether or not it holds any. */
const holdsNoTest = ({ check, result }: CheckOutcome): boolean =>
  check.command.provided?.language !== undefined && result?.status === 'passed' && result.tests.length === 0;

function howToTurnOn({ name, check, root }: SideSuite): string {
  const paths = root === '.' ? '' : `, paths: ['${root}/**']`;
  const entry = `invariants: [{ id: ${wordsOf(name).join('-')}, check: '${check}'${paths} }]`;
  return `To turn ${name} on, if the services that it uses are safe to touch, add this to .oguard/policy.yaml: ${entry}`;
}

/** Changed code that no passing test has seen. */
export const untestedChanges: BuiltInRule = (facts) => {
  const tests = facts.checkOutcomes.filter(({ check }) => check.command.kind === 'test');
  const covering = groupBy(
    tests.flatMap((checkOutcome) => checkOutcome.check.covers.map((path) => ({ path, checkOutcome }))),
    ({ path }) => path,
  );
  return facts.impact.changes.flatMap((change): Finding[] => {
    const { path, role, status, cosmetic, runtime, syntaxError } = change;
    if (change.dangling && !facts.checkOutcomes.some(({ introduced }) => introduced.length > 0))
      return [unknown(facts, change.dangling, 'No check has loaded that import.')];
    if (status === 'deleted' || cosmetic || !runtime || syntaxError || role === 'guard' || role === 'prose') return [];
    const reaching = unique(covering.get(path)?.map(({ checkOutcome }) => checkOutcome) ?? []).filter(
      (checkOutcome) => !holdsNoTest(checkOutcome),
    );
    const base = { identity: path, ...placeOfChange(facts, [path]) };
    const reproduce = `${facts.guard.program} plan ${facts.guard.flags}`.trim();
    const waiting = facts.sideSuites.filter(({ isOn }) => !isOn);
    const isRunApart = facts.sideSuites.some(({ isOn, reaches }) => isOn && reaches.includes(path));
    const only = isRunApart || change.barrel ? undefined : waiting.find(({ alone }) => alone.includes(path));
    if (only) {
      const message = `Only ${only.name} ${role === 'source' ? 'tests the change to' : 'runs'} ${path}, and that suite was not run.`;
      const evidence = `Its tests that bear on the change are ${listed(only.tests)}.`;
      return [{ ...base, rule: 'test.missing', basis: 'inference', message, evidence, reproduce, nextAction: howToTurnOn(only) }];
    }
    if (reaching.length === 0) {
      // A suite that drives the program from outside imports none of it.
      const outside = role === 'source' ? waiting.find(({ root }) => isInside(path, root)) : undefined;
      if (
        isRunApart ||
        !(isCode(path) || languageOf(path)) ||
        change.barrel ||
        isToolConfig(path) ||
        facts.undiscovered ||
        !(role === 'source' || isNamedAsTest(path)) ||
        facts.postponed.some(({ kind }) => kind === 'test')
      )
        return [];
      const message = role === 'source' ? `No test reaches ${path}.` : `No test command runs ${path}.`;
      return [
        {
          ...base,
          rule: 'test.missing',
          basis: 'inference',
          message,
          evidence:
            role === 'source'
              ? 'No test that a discovered command runs imports it, directly or not.'
              : 'No runner that was found counts it among its tests.',
          reproduce,
          nextAction:
            role === 'source'
              ? `Add a test that imports it.${outside ? ` Or, if ${outside.name} tests it: ${howToTurnOn(outside)}` : ''}`
              : 'Run it yourself, or add it to a test script.',
        },
      ];
    }
    // Each of these is reported in its own right.
    if (
      reaching.some(
        (checkOutcome) =>
          provesSomething(checkOutcome) || checkOutcome.pending || checkOutcome.introduced.length > 0 || obstacleOf(checkOutcome),
      )
    )
      return [];
    // A test file whose own tests are all skipped takes nothing from the code's proof. Inherited failures have their own rule.
    if (role === 'test' || reaching.some(({ inherited }) => inherited.length > 0)) return [];
    const reason = `No test that reaches ${path} ran: they are skipped or empty`;
    return [
      {
        ...unknown(
          facts,
          { reason, nextAction: 'Add or mend a test, so that one that passes covers this change.' },
          listed(reaching.map(({ check }) => check.id)),
          reaching[0],
        ),
        ...base,
      },
    ];
  });
};
