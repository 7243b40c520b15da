import {
  groupBy,
  isCode,
  isNamedAsTest,
  isToolConfig,
  languageOf,
  listed,
  unique,
  type BuiltInRule,
  type Finding,
  type Standing,
} from '@oguard/model';
import { placeOfChange } from './places.ts';
import { obstacleOf, unknown } from './unknowns.ts';

function provesSomething({ check, result, flaky }: Standing): boolean {
  if (check.command.tool === 'other') return result?.status === 'passed' || flaky.length > 0;
  return flaky.length > 0 || (result?.tests.some((test) => test.status === 'passed') ?? false);
}

/** Every Rust library is run as a test, whether or not it holds any. */
const holdsNoTest = ({ check, result }: Standing): boolean =>
  check.command.provided?.language !== undefined && result?.status === 'passed' && result.tests.length === 0;

/** Changed code that no passing test has seen. */
export const untestedChanges: BuiltInRule = (facts) => {
  const tests = facts.standings.filter(({ check }) => check.command.kind === 'test');
  const covering = groupBy(
    tests.flatMap((standing) => standing.check.covers.map((path) => ({ path, standing }))),
    ({ path }) => path,
  );
  return facts.impact.changes.flatMap((change): Finding[] => {
    const { path, role, status, cosmetic, runtime, syntaxError } = change;
    if (change.dangling && !facts.standings.some(({ introduced }) => introduced.length > 0))
      return [unknown(facts, change.dangling, 'No check has loaded that import.')];
    if (status === 'deleted' || cosmetic || !runtime || syntaxError || role === 'guard' || role === 'prose') return [];
    const reaching = unique(covering.get(path)?.map(({ standing }) => standing) ?? []).filter(
      (standing) => !holdsNoTest(standing),
    );
    const base = { identity: path, ...placeOfChange(facts, [path]) };
    if (reaching.length === 0) {
      if (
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
          reproduce: `${facts.guard.program} plan ${facts.guard.flags}`.trim(),
          nextAction: role === 'source' ? 'Add a test that imports it.' : 'Run it yourself, or add it to a test script.',
        },
      ];
    }
    // Each of these is reported in its own right.
    if (
      reaching.some(
        (standing) => provesSomething(standing) || standing.pending || standing.introduced.length > 0 || obstacleOf(standing),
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
