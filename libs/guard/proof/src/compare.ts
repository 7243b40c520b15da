// Tells whether two runs' failures are the same ones.
import { steadyMessage, withoutPlaces } from '@oguard/common';
import type { Failure } from '@oguard/model';
import { groupBy, memoize } from '@oguard/util';

/** A copy reaches the packages that it borrows by another path. */
const fromPackages = (text: string): string => text.replace(/[^\s'"`(]+/g, (word) => word.replace(/^.*(?=node_modules\/)/, ''));

/** A diagnostic is about the code alone, so every word of it counts. */
const steady = (level: Failure['level'], message: string): string =>
  level === 'diagnostic' ? fromPackages(withoutPlaces(message)) : steadyMessage(message);

/** The lines of unread output that could describe a fault. */
function tellingLines(output: string): string[] {
  const lines = steadyMessage(output)
    .replace(/ ?(\(<time>\)|<time>)/g, '')
    .split('\n')
    .map((line) => line.trim().replace(/^\d+[):]\d* ?/, ''));
  return lines.filter(
    (line) =>
      /[\p{L}\d]/u.test(line) &&
      !/^(✓|✔|√|ok \d|at |# (tests|pass|duration)|duration_ms|\d+ (passing|passed)|Start at|Duration|Time:)/.test(line),
  );
}

/** The rest of a build's output, such as the names and sizes of its files, differs with any edit. */
const faultLines = (output: string): string[] =>
  tellingLines(output).filter((line) =>
    /error|fail|cannot|can't|could not|couldn't|unable|not found|missing|invalid|[✘✖×⨯]/i.test(line),
  );

const shapeOf = (message: string): string => message.replace(/[\w.]+/g, (word) => (/\d/.test(word) ? '#' : word));

const subjectOf = (failure: Failure): string => `${failure.level} ${failure.title ?? ''}`;

export function without(failures: Failure[], others: Failure[]): Failure[] {
  const left = new Set(others);
  return failures.filter((failure) => !left.has(failure));
}

/** Tells whether a second run failed in the same place, whatever it said. */
export const recursIn = memoize((again: Failure[]): ((failure: Failure) => boolean) => {
  const [subjects, asWhole] = [new Set(again.map(subjectOf)), again.some(({ level }) => level !== 'test')];
  return (failure) => asWhole || (failure.level === 'test' ? subjects.has(subjectOf(failure)) : again.length > 0);
});

/**
 * The failures that the baseline has too. Each of the baseline's excuses one, so a second copy of an old
 * diagnostic is new. `again` is a second run: a test whose message differs even from that is compared without its numbers and ids.
 */
export function inheritedAmong(
  failures: Failure[],
  baseline: Failure[],
  again: Failure[],
  renames: [from: string, to: string][],
  isOnNewLine: (failure: Failure) => boolean = () => false,
): Failure[] {
  const renamed = (text: string): string => renames.reduce((result, [from, to]) => result.replaceAll(from, to), text);
  const placeOf = (failure: Failure): string => (failure.level === 'diagnostic' ? fromPackages(failure.file ?? '') : '');
  const olds = baseline.map((failure) => {
    const raw = renamed(failure.message);
    const message = steady(failure.level, raw);
    return { key: keyOf(failure, renamed(placeOf(failure)), message), message, raw, line: failure.line };
  });
  const [byKey, byLine] = [
    groupBy(olds.toReversed(), ({ key }) => key),
    groupBy(olds.toReversed(), ({ key, line }) => `${line} ${key}`),
  ];
  const used = new Set<object>();
  const repeated = new Set(again.map((other) => `${subjectOf(other)}\0${steady(other.level, other.message)}`));
  const take = (failure: Failure, sameLine: boolean): boolean => {
    const message = steady(failure.level, failure.message);
    const varies = failure.level === 'test' && !repeated.has(`${subjectOf(failure)}\0${message}`);
    const linesOf = failure.ofBuild ? faultLines : tellingLines;
    const says = (old: (typeof olds)[number]): boolean =>
      failure.level === 'output'
        ? isSubset(linesOf(failure.message), linesOf(old.raw))
        : varies
          ? shapeOf(old.message) === shapeOf(message)
          : old.message === message;
    const key = keyOf(failure, placeOf(failure), message);
    const pool: typeof olds = (sameLine ? byLine.get(`${failure.line} ${key}`) : byKey.get(key)) ?? [];
    while (used.has(pool.at(-1)!)) pool.pop();
    const found = pool.findLast((old) => !used.has(old) && says(old));
    if (found) used.add(found);
    return found !== undefined;
  };
  // So that the new one of two equal diagnostics is blamed, those on old lines go first, and among them those that did not move.
  const inherited = new Set<Failure>();
  for (const group of [failures.filter((failure) => !isOnNewLine(failure)), failures.filter(isOnNewLine)])
    for (const sameLine of [true, false])
      for (const failure of group) if (!inherited.has(failure) && take(failure, sameLine)) inherited.add(failure);
  return failures.filter((failure) => inherited.has(failure));
}

/** What two failures must share to be compared at all. A file may have thousands of diagnostics, so their text is a part of it. */
const keyOf = (failure: Failure, place: string, message: string): string =>
  [subjectOf(failure), place, failure.level === 'diagnostic' ? message : ''].join('\0');

function isSubset(lines: string[], old: string[]): boolean {
  const counts = new Map<string, number>();
  for (const line of old) counts.set(line, (counts.get(line) ?? 0) + 1);
  for (const line of lines) {
    const left = counts.get(line) ?? 0;
    if (left === 0) return false;
    counts.set(line, left - 1);
  }
  return true;
}
