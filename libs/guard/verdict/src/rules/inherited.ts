// A failure that the baseline has too is not the change's fault, and proves nothing about it.
import { causeOf, OUTSIDE_THE_SANDBOX, SANDBOX_CAUSE, steadyMessage } from '@oguard/common';
import type { BuiltInRule, ChangedFile, CheckOutcome, FactSet, Failure, Finding } from '@oguard/model';
import { counted, groupBy, listed, unique } from '@oguard/util';
import { placeOf, placeOfChange, viaCheck } from './places.ts';
import { obstacleOf } from './unknowns.ts';

/** Further causes share one warning. */
const MOST_WARNINGS = 3;

interface OldFailure {
  checkOutcome: CheckOutcome;
  failure: Failure;
}

type Group = [OldFailure, ...OldFailure[]];

/** Changed code that only tests which fail on both sides would run. */
interface Unseen {
  path: string;
  name: string;
  failing: CheckOutcome[];
}

/** A diagnostic hides nothing, since the tool went on to report all others. A missed threshold hides how far it was missed. */
function oldFailuresOf(checkOutcome: CheckOutcome): OldFailure[] {
  const { command, covers } = checkOutcome.check;
  // These have findings of their own.
  if (checkOutcome.pending || obstacleOf(checkOutcome) || command.kind === 'build') return [];
  if (command.kind === 'test' && covers.length === 0) return [];
  return checkOutcome.inherited
    .filter(({ level }) => level !== 'diagnostic' || command.kind === 'coverage')
    .map((failure) => ({ checkOutcome, failure }));
}

/** The lines of a file's tests that pass. Undefined stands for a test whose place is not known. */
function passingLines({ check, result, flaky }: CheckOutcome): (number | undefined)[] {
  if (!result) return [];
  if (check.command.tool === 'other') return result.status === 'passed' || flaky.length > 0 ? [undefined] : [];
  const passedOnce = new Set(flaky.map(({ title }) => title));
  if (passedOnce.has(undefined)) return [undefined];
  return result.tests
    .filter(({ status, path }) => status === 'passed' || passedOnce.has(path.join(' > ')))
    .map(({ line }) => line);
}

function failingLines({ result, inherited }: CheckOutcome): (number | undefined)[] {
  const titles = new Set(inherited.map(({ title }) => title));
  if (titles.has(undefined)) return [undefined];
  return result!.tests.filter(({ status, path }) => status === 'failed' && titles.has(path.join(' > '))).map(({ line }) => line);
}

function unseenIn(facts: FactSet, change: ChangedFile, covering: CheckOutcome[]): Unseen[] {
  const { path, role, status, cosmetic, runtime, syntaxError, symbols } = change;
  if (status === 'deleted' || cosmetic || !runtime || syntaxError || role === 'guard' || role === 'prose') return [];
  // No other file can stand in for a changed test file.
  const own = covering.filter(({ check }) => check.files.includes(path));
  const reaching = role === 'test' && own.length > 0 ? own : covering;
  const failing = reaching.filter((checkOutcome) => oldFailuresOf(checkOutcome).length > 0);
  // Each of these is reported in its own right.
  const isOpen = reaching.some(
    (checkOutcome) => checkOutcome.pending || checkOutcome.introduced.length > 0 || obstacleOf(checkOutcome),
  );
  if (failing.length === 0 || isOpen) return [];
  const passing = reaching.filter((checkOutcome) => passingLines(checkOutcome).length > 0);
  if (passing.length === 0) return [{ path, name: path, failing }];
  if (role !== 'source') return [];

  // A record is of a whole test file. It cannot tell which of that file's tests ran a function.
  const recorded = (checkOutcome: CheckOutcome): ReturnType<FactSet['recordedRun']> =>
    facts.recordedRun(checkOutcome.check, path);
  if (passing.some((checkOutcome) => checkOutcome.inherited.length === 0 && recorded(checkOutcome) === 'all')) return [];
  const candidates = passing.filter((checkOutcome) => recorded(checkOutcome) !== 'none');
  const seenFailing = failing.filter((checkOutcome) => recorded(checkOutcome) === 'all');
  if (candidates.length === 0 && seenFailing.length > 0) return [{ path, name: `the change in ${path}`, failing: seenFailing }];

  return symbols.flatMap((symbol) => {
    const runs = (checkOutcome: CheckOutcome, lines: (number | undefined)[]): boolean =>
      lines.some((line) => facts.mayRun(checkOutcome.check, line, path, symbol));
    if (candidates.some((checkOutcome) => runs(checkOutcome, passingLines(checkOutcome)))) return [];
    const running = failing.filter((checkOutcome) => runs(checkOutcome, failingLines(checkOutcome)));
    return running.length > 0 ? [{ path, name: `${symbol} in ${path}`, failing: running }] : [];
  });
}

function nameOf({ checkOutcome: { check }, failure }: OldFailure): string {
  return [check.files[0] ?? check.id, failure.title ?? []].flat().join('::');
}

function whoFails(group: Group): string {
  const [{ checkOutcome, failure }] = group;
  const names = unique(group.map(nameOf));
  if (names.length > 1) return `${counted(names.length, group.every((each) => each.failure.title) ? 'test' : 'check')} fail`;
  return `${failure.title === undefined ? (checkOutcome.check.files[0] ?? checkOutcome.check.id) : `The test "${failure.title}"`} fails`;
}

function warningFor(facts: FactSet, group: Group, identity: string, cause: string): Finding {
  const [{ checkOutcome, failure }] = group;
  const isPlaced = failure.file !== undefined && facts.exists(failure.file);
  return {
    rule: 'test.inherited',
    basis: 'fact',
    identity,
    ...placeOf(facts, { check: checkOutcome.check, ...(isPlaced ? failure : {}) }),
    message: `${whoFails(group)} on the baseline too${cause}`,
    evidence: `A failure on both sides proves nothing about the change: ${listed(unique(group.map(nameOf)))}.`,
    ...viaCheck(facts, checkOutcome.check),
    nextAction: 'The change did not cause this. Remove the cause if you can, or tell the user what it leaves unchecked.',
  };
}

function unknownFor(facts: FactSet, group: Group, identity: string, unseen: Unseen[]): Finding {
  const cause = causeOf(group[0].failure);
  return {
    ...warningFor(facts, group, `inherited ${identity}`, ''),
    rule: 'check.unknown',
    ...placeOfChange(
      facts,
      unseen.map(({ path }) => path),
    ),
    message: `No passing test runs ${listed(
      unseen.map(({ name }) => name),
      2,
    )}. ${whoFails(group)} on the baseline too: ${cause}`,
    nextAction: 'Remove that cause and check again, or add a test that passes and runs this code.',
    // A test may hide that it failed for the host's sandbox.
    ...(group[0].checkOutcome.result?.sandboxed && { identity: SANDBOX_CAUSE, nextAction: OUTSIDE_THE_SANDBOX }),
  };
}

/** One finding for each cause, however many tests share it. */
export const inheritedFailures: BuiltInRule = (facts) => {
  // A proof that fails for a check says so itself.
  const reported = new Set(
    facts.proofs.flatMap(({ state, what, witness }) =>
      state === 'missing' && what !== 'new-behaviour' && witness ? witness.check.id : [],
    ),
  );
  const old = facts.checkOutcomes
    .filter(({ check }) => check.command.kind === 'test' || !reported.has(check.id))
    .flatMap(oldFailuresOf);
  if (old.length === 0) return [];
  const causes = [...groupBy(old, ({ failure }) => steadyMessage(causeOf(failure)))].toSorted(
    ([, a], [, b]) => b.length - a.length,
  );
  const covering = groupBy(
    facts.checkOutcomes.flatMap((checkOutcome) =>
      checkOutcome.check.command.kind === 'test' ? checkOutcome.check.covers.map((path) => ({ path, checkOutcome })) : [],
    ),
    ({ path }) => path,
  );
  const unseen = groupBy(
    facts.impact.changes.flatMap((change) =>
      unseenIn(facts, change, covering.get(change.path)?.map(({ checkOutcome }) => checkOutcome) ?? []),
    ),
    ({ failing }) => causes.find(([, group]) => group.some(({ checkOutcome }) => failing.includes(checkOutcome)))![0],
  );
  const unknowns = causes.flatMap(([cause, group]) =>
    unseen.has(cause) ? unknownFor(facts, group, cause, unseen.get(cause)!) : [],
  );
  const others = causes.filter(([cause]) => !unseen.has(cause));
  const rest = others.slice(MOST_WARNINGS).flatMap(([, group]) => group);
  return [
    ...unknowns,
    ...others.slice(0, MOST_WARNINGS).map(([cause, group]) => warningFor(facts, group, cause, `: ${causeOf(group[0].failure)}`)),
    ...(rest.length > 0 ? [warningFor(facts, rest as Group, 'other causes', ', for other reasons.')] : []),
  ];
};
