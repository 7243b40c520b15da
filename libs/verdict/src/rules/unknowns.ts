import {
  counted,
  groupBy,
  isCode,
  isNamedAsTest,
  isToolConfig,
  languageOf,
  listed,
  unique,
  type BuiltInRule,
  type FactSet,
  type Finding,
  type Obstacle,
  type Standing,
} from '@oguard/model';
import { placeOf, placeOfChange, viaCheck, viaGuard } from './places.ts';

function unknown(facts: FactSet, obstacle: Obstacle, evidence: string, standing?: Standing): Finding {
  return {
    rule: 'check.unknown',
    basis: 'fact',
    identity: obstacle.reason,
    ...placeOf(facts, { check: standing?.check, file: obstacle.file, line: obstacle.line }),
    message: obstacle.reason.replace(/\.?$/, '.'),
    evidence,
    ...(standing && !standing.check.obstacle ? viaCheck(facts, standing.check) : viaGuard(facts)),
    nextAction: obstacle.nextAction,
  };
}

function obstacleOf({ obstacle, result, check, introduced }: Standing): Obstacle | undefined {
  return (
    obstacle ??
    (result?.failedBuild && !(check.command.kind === 'build' && introduced.length > 0)
      ? { reason: `${result.failedBuild} failed, so what depends on it could not run`, nextAction: 'Mend the build.' }
      : undefined)
  );
}

/** Checks with no result. What was not seen is never a pass. */
export const unknownChecks: BuiltInRule = (facts) => {
  const voided = facts.standings.flatMap(({ obstacle }) => obstacle?.file ?? []);
  const moved = facts.moved.filter((path) => !voided.includes(path));
  const stopped = facts.standings.filter(obstacleOf);
  const byCause = groupBy(stopped, (standing) => obstacleOf(standing)!.cause ?? obstacleOf(standing)!.reason);
  return [
    ...facts.impact.changes.flatMap(({ syntaxError }) =>
      syntaxError
        ? [{ ...unknown(facts, syntaxError, `${syntaxError.file} does not parse.`), identity: `syntax ${syntaxError.file}` }]
        : [],
    ),
    ...[...byCause.values()].map((group) =>
      unknown(facts, obstacleOf(group[0])!, `No result for ${listed(group.map(({ check }) => check.id))}.`, group[0]),
    ),
    ...(facts.undiscovered ? [unknown(facts, facts.undiscovered, 'Checks may be missing from the plan.')] : []),
    ...facts.outOfSight.map((obstacle) => unknown(facts, obstacle, 'Part of the repository could not be checked.')),
    ...facts.unapplied.map((obstacle) => unknown(facts, obstacle, 'A rule of the policy could not be applied.')),
    // A syntax error is reported above.
    ...facts.boundaries.unknowns
      .filter(({ file }) => !facts.impact.changes.some(({ path, syntaxError }) => path === file && syntaxError))
      .map((obstacle) => unknown(facts, obstacle, 'A public contract could not be compared with the baseline.')),
    ...facts.untried.map((obstacle) => unknown(facts, obstacle, "A refactor must pass the baseline's tests.")),
    ...facts.invariants.flatMap(({ id, obstacle }) =>
      obstacle ? [unknown(facts, obstacle, `The invariant ${id} applies to this change.`)] : [],
    ),
    ...(moved.length > 0
      ? [
          unknown(
            facts,
            {
              reason: `${listed(moved)} changed during the check`,
              nextAction: 'Check again once editing has stopped.',
              file: moved[0],
            },
            'The verdict describes the tree as it was when the check began.',
          ),
        ]
      : []),
  ];
};

export function pendingChecks(facts: FactSet, pending: string[]): Finding[] {
  const obstacle = {
    reason: `${counted(pending.length, 'check')} did not finish in time`,
    nextAction: 'They go on in the background. Check again for their results.',
  };
  return pending.length > 0 ? [{ ...unknown(facts, obstacle, listed(pending)), identity: 'pending', provisional: true }] : [];
}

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
    const inherited = reaching.some((standing) => standing.inherited.length > 0);
    // A test file whose own tests are all skipped or failing takes nothing from the code's proof.
    if (role === 'test' && !inherited) return [];
    const reason = inherited
      ? `Every test that reaches ${path} already fails on the baseline`
      : `No test that reaches ${path} ran: they are skipped or empty`;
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
