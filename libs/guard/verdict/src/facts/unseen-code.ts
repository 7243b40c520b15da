// Finds the changed code that no passing test runs, because its tests fail on the baseline too.
import { reportsEachTest } from '@oguard/common';
import type { ChangedFile, CheckOutcome } from '@oguard/model';
import type { TestReach } from '../lookups.ts';
import { inheritedFailuresOf, isOpen, isRunnableChange, testsCovering } from '../shared/outcomes.ts';
import type { Facts, UnseenCode } from './facts.ts';

/** Where a test is declared. Undefined stands for a test whose place is not known. */
type Line = number | undefined;

export function unseenCodeIn({ checkOutcomes, impact }: Facts<'checkOutcomes' | 'impact'>, reach: TestReach): UnseenCode[] {
  if (checkOutcomes.every(({ inherited }) => inherited.length === 0)) return [];
  const covering = testsCovering(checkOutcomes);
  return impact.changes.filter(isRunnableChange).flatMap((change) => unseenIn(change, covering.get(change.path) ?? [], reach));
}

function unseenIn({ path, role, symbols }: ChangedFile, covering: CheckOutcome[], reach: TestReach): UnseenCode[] {
  // No other file can stand in for a changed test file.
  const own = covering.filter(({ check }) => check.files.includes(path));
  const reaching = role === 'test' && own.length > 0 ? own : covering;
  const failing = reaching.filter((outcome) => inheritedFailuresOf(outcome).length > 0);
  if (failing.length === 0 || reaching.some(isOpen)) return [];
  const passing = reaching.filter((outcome) => passingLines(outcome).length > 0);
  if (passing.length === 0) return [{ path, name: path, failing }];
  if (role !== 'source') return [];

  // A record is of a whole test file. It cannot tell which of that file's tests ran a function.
  const recorded = ({ check }: CheckOutcome): 'all' | 'none' | undefined => reach.recordedRun(check, path);
  if (passing.some((outcome) => outcome.inherited.length === 0 && recorded(outcome) === 'all')) return [];
  const candidates = passing.filter((outcome) => recorded(outcome) !== 'none');
  const seenFailing = failing.filter((outcome) => recorded(outcome) === 'all');
  if (candidates.length === 0 && seenFailing.length > 0) return [{ path, name: `the change in ${path}`, failing: seenFailing }];

  return symbols.flatMap((symbol) => {
    const runs = ({ check }: CheckOutcome, lines: Line[]): boolean =>
      lines.some((line) => reach.mayRun(check, line, path, symbol));
    if (candidates.some((outcome) => runs(outcome, passingLines(outcome)))) return [];
    const running = failing.filter((outcome) => runs(outcome, failingLines(outcome)));
    return running.length > 0 ? [{ path, name: `${symbol} in ${path}`, failing: running }] : [];
  });
}

function passingLines({ check, result, flaky }: CheckOutcome): Line[] {
  if (!result) return [];
  if (!reportsEachTest(check.command)) return result.status === 'passed' || flaky.length > 0 ? [undefined] : [];
  const passedOnce = new Set(flaky.map(({ title }) => title));
  if (passedOnce.has(undefined)) return [undefined];
  return result.tests
    .filter(({ status, path }) => status === 'passed' || passedOnce.has(path.join(' > ')))
    .map(({ line }) => line);
}

function failingLines({ result, inherited }: CheckOutcome): Line[] {
  const titles = new Set(inherited.map(({ title }) => title));
  if (titles.has(undefined)) return [undefined];
  return result!.tests.filter(({ status, path }) => status === 'failed' && titles.has(path.join(' > '))).map(({ line }) => line);
}
