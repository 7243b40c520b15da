// Bun's JUnit report, with what only its output says: in 1.3, every message, and each file that is empty or does not load.
import { resolve } from 'node:path';
import type { FileReport, ReportedError } from '@oguard/model';
import { readText } from '@oguard/os';
import { getOrInsert, memoize } from '@oguard/util';
import type { JUnitCase } from '../../checks/junit/cases.ts';
import { withFullPaths } from '../../checks/junit/places.ts';

/** The line that stands above a file's results. */
export const fileNamedBy = (line: string): string | undefined => /^(\S.*\.(?:[cm]?[jt]s|[jt]sx)):$/.exec(line)?.[1];

interface Printed {
  /** What stands above each `(fail)` line, in order. */
  failures: string[];
  unhandled: string[];
}

const UNHANDLED = /^# Unhandled error between tests\n-+\n([^]*?)\n-{10,}$/gm;
const RESULT = /^\((pass|fail|skip|todo)\) .*\n?(?: {2}\^ .*\n)?/gm;

function printedIn(output: string, isFile: (path: string) => boolean): Map<string, Printed> {
  const sections = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of output.split('\n')) {
    const file = fileNamedBy(line);
    if (file !== undefined && isFile(file)) current = getOrInsert(sections, file, () => []);
    else current.push(line);
  }
  return new Map(
    Array.from(sections, ([file, lines]) => {
      const text = `${lines.join('\n')}\n`;
      const rest = text.replace(UNHANDLED, '');
      const results = [...rest.matchAll(RESULT)];
      const failures = results.flatMap((result, index) => {
        const from = index === 0 ? 0 : results[index - 1]!.index + results[index - 1]![0].length;
        return result[1] === 'fail' ? rest.slice(from, result.index) + (/\^ (.*)/.exec(result[0])?.[1] ?? '') : [];
      });
      return [file, { failures, unhandled: Array.from(text.matchAll(UNHANDLED), (match) => match[1]!) }];
    }),
  );
}

/** Bun prints some lines of the source, a caret, and then the error. */
function errorIn(printed: string): ReportedError {
  const stack = printed.replace(/^[^]*?^ *\^\n/m, '').trim();
  return { message: stack.replace(/\n\s+at [^]*/, '').replace(/^error: /, '') || 'failed', stack };
}

/** Its report has such a test as passed, though it proves nothing. */
function isExpectedToFail(lines: string[], line: number): boolean {
  const start = lines.slice(0, line).findLast((text) => /^\s*(test|it)\b/.test(text));
  return [start, lines[line - 1]].some((text) => /\.failing(If)?\s*[(.]/.test(text ?? ''));
}

/** Paths are from `cwd`. */
export function bunResults(cases: JUnitCase[], output: string, cwd: string): FileReport[] {
  const linesOf = memoize((file: string) => readText(resolve(cwd, file))?.split('\n'));
  const printed = printedIn(output, (file) => linesOf(file) !== undefined);
  const reports = new Map<string, FileReport>();
  const reportOf = (file: string): FileReport =>
    getOrInsert(reports, file, () => ({ file, tests: [], errors: [], durationMs: 0 }));
  const placed = (error: ReportedError): ReportedError => ({ ...error, stack: withFullPaths(error.stack ?? '', cwd) });

  for (const { file = '', line, suites, name, status, errors, durationMs } of cases) {
    const report = reportOf(file);
    const fromOutput = printed.get(file);
    const isUnhandled = name === '(unhandled error)' && line === undefined;
    if (isUnhandled && fromOutput) fromOutput.unhandled = [];
    const said = status === 'failed' && !isUnhandled ? fromOutput?.failures.shift() : undefined;
    const all =
      said && errors.every(({ isBare }) => isBare) ? [errorIn(said)] : errors.map(({ message }) => placed(errorIn(message)));
    report.durationMs! += durationMs;
    // Without a line, it stands for a hook or for the file.
    if (line === undefined && status === 'failed' && /^\(un(named|handled error)\)$/.test(name)) report.errors.push(...all);
    else {
      const provesNothing = status === 'passed' && line !== undefined && isExpectedToFail(linesOf(file) ?? [], line);
      report.tests.push({ path: [...suites.slice(1), name], status: provesNothing ? 'skipped' : status, line, errors: all });
    }
  }
  for (const [file, { unhandled }] of printed) reportOf(file).errors.push(...unhandled.map(errorIn));
  return [...reports.values()];
}
