import type { Failure } from '@oguard/model';

/** A message without what differs between two runs of the same fault. */
function steady(message: string): string {
  return message
    .replace(/\n\s+at .*/g, '')
    .replace(/(\.(?:[cm]?[jt]sx?|py|rs|java))[:(]\d+([:,]\d+)?\)?/g, '$1')
    .replace(/[ \t]+/g, ' ')
    .trim();
}

/** The lines of unread output that could describe a fault. */
function tellingLines(output: string): string[] {
  const lines = steady(output.replace(/(?<![\w'"])\d+(\.\d+)? ?(ms|s)\b(?!['"])/g, ''))
    .split('\n')
    .map((line) => line.trim().replace(/^\d+[):]\d* ?/, ''));
  return lines.filter(
    (line) =>
      /[\p{L}\d]/u.test(line) &&
      !/^(✓|✔|√|ok \d|at |# (tests|pass|duration)|duration_ms|\d+ (passing|passed)|Start at|Duration|Time:)/.test(line),
  );
}

const shapeOf = (message: string): string => message.replace(/[\w.]*\d[\w.]*/g, '#');

const subjectOf = (failure: Failure): string => `${failure.level} ${failure.title ?? ''}`;

/** Whether a second run failed in the same place, whatever it said. */
export function recurs(failure: Failure, again: Failure[]): boolean {
  return again.some((other) => other.level !== 'test' || failure.level !== 'test' || subjectOf(other) === subjectOf(failure));
}

/**
 * The failures that the baseline has too. Each of the baseline's excuses one, so a second copy of an old
 * diagnostic is new. `again` is a second run: a test whose message differs even from that is compared without its numbers and ids.
 */
export function inheritedAmong(
  failures: Failure[],
  baseline: Failure[],
  again: Failure[],
  renames: [from: string, to: string][],
): Failure[] {
  const renamed = (text: string): string => renames.reduce((result, [from, to]) => result.replaceAll(from, to), text);
  const placeOf = (failure: Failure): string => (failure.level === 'diagnostic' ? (failure.file ?? '') : '');
  const unused = baseline.map((failure) => ({
    subject: subjectOf(failure),
    place: renamed(placeOf(failure)),
    message: steady(renamed(failure.message)),
    raw: renamed(failure.message),
    line: failure.line,
  }));
  const take = (failure: Failure, sameLine: boolean): boolean => {
    const message = steady(failure.message);
    const varies =
      failure.level === 'test' &&
      !again.some((other) => subjectOf(other) === subjectOf(failure) && steady(other.message) === message);
    const says = (old: (typeof unused)[number]): boolean =>
      failure.level === 'output'
        ? isSubset(tellingLines(failure.message), tellingLines(old.raw))
        : varies
          ? shapeOf(old.message) === shapeOf(message)
          : old.message === message;
    const index = unused.findIndex(
      (old) =>
        old.subject === subjectOf(failure) &&
        old.place === placeOf(failure) &&
        (!sameLine || old.line === failure.line) &&
        says(old),
    );
    return index >= 0 && unused.splice(index, 1).length > 0;
  };
  // Those that did not move go first, so that the new one of two equal diagnostics is the one blamed.
  const inPlace = new Set(failures.filter((failure) => take(failure, true)));
  return failures.filter((failure) => inPlace.has(failure) || take(failure, false));
}

function isSubset(lines: string[], old: string[]): boolean {
  const counts = new Map<string, number>();
  for (const line of old) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.every((line) => counts.set(line, (counts.get(line) ?? 0) - 1).get(line)! >= 0);
}
