import type { ChangedFile, CheckOutcome, SideSuite } from '@oguard/model';
import { baseName, folderOf, isCode, isInside, listed, wordsOf } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';
import { defineRule, GUESSES } from '../rule.ts';
import { placeOfChange } from '../shared/places.ts';
import { ifTestsCannotRun, type SetupFacts } from '../shared/preexisting.ts';
import { TRY_IT, UNVERIFIED } from '../shared/unverified.ts';

type Wording = Pick<Finding, 'message' | 'evidence' | 'nextAction'>;

export const testMissing = defineRule({
  id: 'test.missing',
  severity: GUESSES,
  meaning: 'No test that ran reaches changed code, no runner runs a changed test, or no check read a changed file.',
  on: {
    testGap(gap, facts: SetupFacts & Facts<'sideSuites' | 'checkOutcomes'>) {
      const { path } = gap.change;
      const base = { identity: path, ...placeOfChange(facts, [path]), reproduce: { via: 'plan' } as const };
      if (gap.why === 'suite-is-off') return { ...base, ...aboutIdleSuite(gap.change, gap.suite) };
      if (gap.why === 'no-runner') return { ...base, ...withoutRunner(gap.change, facts) };
      return gap.why === 'no-test' ? { ...base, ...aboutUntested(gap.change, facts), ...ifTestsCannotRun(facts) } : [];
    },
    // A change that no check looked at must not be a plain pass.
    nothingFound(facts: Facts<'mode' | 'impact' | 'schemas' | 'checkOutcomes' | 'untestable'>) {
      if (facts.mode !== 'final') return [];
      const paths = facts.impact.changes
        .filter(({ role, cosmetic, path }) => role !== 'prose' && role !== 'guard' && !cosmetic && !facts.schemas.has(path))
        .filter((change) => !facts.checkOutcomes.some((outcome) => mayHaveRead(outcome, change)))
        .map(({ path }) => path);
      if (paths.length === 0) return [];
      return {
        identity: 'unread',
        ...placeOfChange(facts, paths),
        message: `No check looked at ${listed(paths, 5)}.`,
        evidence: 'No test, type check, linter or build that ran can have read it.',
        reproduce: { via: 'plan' },
        nextAction: TRY_IT,
        marks: paths.every((path) => ['style', 'wording'].includes(facts.untestable.get(path) ?? '')) ? UNVERIFIED : undefined,
      };
    },
  },
});

function aboutIdleSuite({ path, role }: ChangedFile, suite: SideSuite): Wording {
  return {
    message: `Only ${suite.name} ${role === 'source' ? 'tests the change to' : 'runs'} ${path}, and that suite was not run.`,
    evidence: `Its tests that bear on the change are ${listed(suite.tests)}.`,
    nextAction: howToTurnOn(suite),
  };
}

/** A suite that drives the program from outside imports none of it. */
const idleSuiteAround = (path: string, sideSuites: SideSuite[]): SideSuite | undefined =>
  sideSuites.find(({ isOn, root }) => !isOn && isInside(path, root));

/** One finding stands for all of a project's files. */
function withoutRunner(
  { path, project }: ChangedFile,
  { sideSuites }: Facts<'sideSuites'>,
): Wording & Pick<Finding, 'identity' | 'marks'> {
  const outside = idleSuiteAround(path, sideSuites);
  return {
    identity: `no runner in ${project}`,
    message: `No test runner covers ${path}, so its behaviour is unverified.`,
    evidence: `${project} has no test command for it that runs unasked.`,
    nextAction: outside ? `${TRY_IT} Or, if ${outside.name} tests it: ${howToTurnOn(outside)}` : TRY_IT,
    marks: UNVERIFIED,
  };
}

function aboutUntested({ path, role }: ChangedFile, { sideSuites }: Facts<'sideSuites'>): Wording {
  if (role !== 'source')
    return {
      message: `No test command runs ${path}.`,
      evidence: 'No runner that was found counts it among its tests.',
      nextAction: 'Run it yourself, or add it to a test script.',
    };
  const outside = idleSuiteAround(path, sideSuites);
  return {
    message: `No test reaches ${path}.`,
    evidence: 'No test that a discovered command runs imports it, directly or not.',
    nextAction: `Add a test that imports it.${outside ? ` Or, if ${outside.name} tests it: ${howToTurnOn(outside)}` : ''}`,
  };
}

function howToTurnOn({ name, check, root }: SideSuite): string {
  const paths = root === '.' ? '' : `, paths: ['${root}/**']`;
  const entry = `invariants: [{ id: ${wordsOf(name).join('-')}, check: '${check}'${paths} }]`;
  return `To turn ${name} on, if the services that it uses are safe to touch, add this to .oguard/policy.yaml: ${entry}`;
}

/** Whether a check can have read a changed file. Where that cannot be known, it is taken to have. */
function mayHaveRead({ check, result }: CheckOutcome, { path, from, status, role, project }: ChangedFile): boolean {
  const { kind, tool, cwd } = check.command;
  if (check.covers.includes(path) || check.files.includes(path)) return true;
  if (kind === 'api' || kind === 'boundary') return false;
  // A lockfile or a deleted file is in no footprint. Any check of its project or folder would have met the change.
  if (role === 'lockfile' || status === 'deleted')
    return check.command.project === project || isInside(path, cwd) || isInside(cwd, folderOf(path));
  if (!check.footprint.files.includes(path) && !check.footprint.files.includes(from ?? path)) return false;
  const isSetting = /^(package\.json|tsconfig.*\.json|\.?(eslint|oxlint).*)$/.test(baseName(path));
  if (result?.extensions) return isSetting || result.extensions.includes(/(?<=.)\.[^.]*$/.exec(baseName(path))?.[0] ?? '');
  if (tool === 'oxlint') return isSetting || isCode(path);
  return tool !== 'tsc' || isCode(path) || path.endsWith('.json');
}
