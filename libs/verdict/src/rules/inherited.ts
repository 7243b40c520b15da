// A failure that the baseline has too is not the change's fault, and proves nothing about it.
import {
  causeOf,
  counted,
  groupBy,
  listed,
  OUTSIDE_THE_SANDBOX,
  SANDBOX_CAUSE,
  steadyMessage,
  unique,
  type BuiltInRule,
  type ChangedFile,
  type FactSet,
  type Failure,
  type Finding,
  type Standing,
} from '@oguard/model';
import { placeOf, placeOfChange, viaCheck } from './places.ts';
import { obstacleOf } from './unknowns.ts';

/** Further causes share one warning. */
const MOST_WARNINGS = 3;

interface OldFailure {
  standing: Standing;
  failure: Failure;
}

type Group = [OldFailure, ...OldFailure[]];

/** Changed code that only tests which fail on both sides would run. */
interface Unseen {
  path: string;
  name: string;
  failing: Standing[];
}

/** A diagnostic hides nothing, since the tool went on to report all others. A missed threshold hides how far it was missed. */
function oldFailuresOf(standing: Standing): OldFailure[] {
  const { command, covers } = standing.check;
  // These have findings of their own.
  if (standing.pending || obstacleOf(standing) || command.kind === 'build') return [];
  if (command.kind === 'test' && covers.length === 0) return [];
  return standing.inherited
    .filter(({ level }) => level !== 'diagnostic' || command.kind === 'coverage')
    .map((failure) => ({ standing, failure }));
}

/** The lines of a file's tests that pass. Undefined stands for a test whose place is not known. */
function passingLines({ check, result, flaky }: Standing): (number | undefined)[] {
  if (!result) return [];
  if (check.command.tool === 'other') return result.status === 'passed' || flaky.length > 0 ? [undefined] : [];
  const passedOnce = new Set(flaky.map(({ title }) => title));
  if (passedOnce.has(undefined)) return [undefined];
  return result.tests
    .filter(({ status, path }) => status === 'passed' || passedOnce.has(path.join(' > ')))
    .map(({ line }) => line);
}

function failingLines({ result, inherited }: Standing): (number | undefined)[] {
  const titles = new Set(inherited.map(({ title }) => title));
  if (titles.has(undefined)) return [undefined];
  return result!.tests.filter(({ status, path }) => status === 'failed' && titles.has(path.join(' > '))).map(({ line }) => line);
}

function unseenIn(facts: FactSet, change: ChangedFile, covering: Standing[]): Unseen[] {
  const { path, role, status, cosmetic, runtime, syntaxError, symbols } = change;
  if (status === 'deleted' || cosmetic || !runtime || syntaxError || role === 'guard' || role === 'prose') return [];
  // No other file can stand in for a changed test file.
  const own = covering.filter(({ check }) => check.files.includes(path));
  const reaching = role === 'test' && own.length > 0 ? own : covering;
  const failing = reaching.filter((standing) => oldFailuresOf(standing).length > 0);
  // Each of these is reported in its own right.
  const isOpen = reaching.some((standing) => standing.pending || standing.introduced.length > 0 || obstacleOf(standing));
  if (failing.length === 0 || isOpen) return [];
  const passing = reaching.filter((standing) => passingLines(standing).length > 0);
  if (passing.length === 0) return [{ path, name: path, failing }];
  if (role !== 'source') return [];

  // A record is of a whole test file. It cannot tell which of that file's tests ran a function.
  const recorded = (standing: Standing): ReturnType<FactSet['recordedRun']> => facts.recordedRun(standing.check, path);
  if (passing.some((standing) => standing.inherited.length === 0 && recorded(standing) === 'all')) return [];
  const candidates = passing.filter((standing) => recorded(standing) !== 'none');
  const seenFailing = failing.filter((standing) => recorded(standing) === 'all');
  if (candidates.length === 0 && seenFailing.length > 0) return [{ path, name: `the change in ${path}`, failing: seenFailing }];

  return symbols.flatMap((symbol) => {
    const runs = (standing: Standing, lines: (number | undefined)[]): boolean =>
      lines.some((line) => facts.mayRun(standing.check, line, path, symbol));
    if (candidates.some((standing) => runs(standing, passingLines(standing)))) return [];
    const running = failing.filter((standing) => runs(standing, failingLines(standing)));
    return running.length > 0 ? [{ path, name: `${symbol} in ${path}`, failing: running }] : [];
  });
}

function nameOf({ standing: { check }, failure }: OldFailure): string {
  return [check.files[0] ?? check.id, failure.title ?? []].flat().join('::');
}

function whoFails(group: Group): string {
  const [{ standing, failure }] = group;
  const names = unique(group.map(nameOf));
  if (names.length > 1) return `${counted(names.length, group.every((each) => each.failure.title) ? 'test' : 'check')} fail`;
  return `${failure.title === undefined ? (standing.check.files[0] ?? standing.check.id) : `The test "${failure.title}"`} fails`;
}

function warningFor(facts: FactSet, group: Group, identity: string, cause: string): Finding {
  const [{ standing, failure }] = group;
  const isPlaced = failure.file !== undefined && facts.exists(failure.file);
  return {
    rule: 'test.inherited',
    basis: 'fact',
    identity,
    ...placeOf(facts, { check: standing.check, ...(isPlaced ? failure : {}) }),
    message: `${whoFails(group)} on the baseline too${cause}`,
    evidence: `A failure on both sides proves nothing about the change: ${listed(unique(group.map(nameOf)))}.`,
    ...viaCheck(facts, standing.check),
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
    ...(group[0].standing.result?.sandboxed && { identity: SANDBOX_CAUSE, nextAction: OUTSIDE_THE_SANDBOX }),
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
  const old = facts.standings
    .filter(({ check }) => check.command.kind === 'test' || !reported.has(check.id))
    .flatMap(oldFailuresOf);
  if (old.length === 0) return [];
  const causes = [...groupBy(old, ({ failure }) => steadyMessage(causeOf(failure)))].toSorted(
    ([, a], [, b]) => b.length - a.length,
  );
  const covering = groupBy(
    facts.standings.flatMap((standing) =>
      standing.check.command.kind === 'test' ? standing.check.covers.map((path) => ({ path, standing })) : [],
    ),
    ({ path }) => path,
  );
  const unseen = groupBy(
    facts.impact.changes.flatMap((change) =>
      unseenIn(facts, change, covering.get(change.path)?.map(({ standing }) => standing) ?? []),
    ),
    ({ failing }) => causes.find(([, group]) => group.some(({ standing }) => failing.includes(standing)))![0],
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
