import { stripVTControlCharacters } from 'node:util';
import type { CheckReport, Command, Failure, FileReport, Reading, ReportedError, RunEvidence } from '@oguard/model';
import { clip, groupBy, isTestSide } from '@oguard/util';
import { outputFailure } from '../command/provider.ts';

const KEPT_MESSAGE = 4000;

/** One reading for each test file. A unit with no file stands for the whole run. */
export function readTests(
  command: Command,
  units: string[][],
  evidence: RunEvidence,
  report: CheckReport | undefined,
): Reading[] {
  const unknown = (reason: string, file?: string): Reading => ({
    status: 'unknown',
    tests: [],
    failures: [],
    obstacle: { reason, nextAction: 'Run the reproduce command to see why.', file },
  });
  const exitedBadly = evidence.exitCode !== 0;
  if (!report && !exitedBadly) return units.map(() => unknown(`\`${command.line}\` exited with 0 but left no readable report`));

  const files = report?.files ?? [];
  // Every worker of a run may meet the same fault.
  const distinct = groupBy(report?.errors ?? [], ({ file, message }) => `${file} ${message}`);
  const stray = [...distinct.values()].map(([error]) => ({ during: error.file, failure: failureOf('run', error, error.file) }));
  const explained = stray.length > 0 || files.some((file) => failuresIn(file).length > 0);
  const unexplained = exitedBadly && !explained ? [outputFailure(command, evidence, 'run')] : [];

  const byFile = groupBy(files, ({ file }) => file);
  const asked = new Set(units.flat());
  const someAreMissing = [...asked].some((path) => !byFile.has(path));

  return units.map(([path]) => {
    const own = path === undefined ? files : (byFile.get(path) ?? []);
    // Without a report of this file, a complaint that there are no tests says nothing about the code.
    if (report && own.length === 0 && stray.length === 0)
      return unknown(`The runner did not run ${path ?? 'any test file'}`, path);
    // An error that names no file is that of the files which have no report, if there are any: their workers failed.
    const atLarge = stray.filter(({ during }) =>
      during === undefined ? own.length === 0 || !someAreMissing : during === path || !asked.has(during),
    );
    const failures = [...own.flatMap(failuresIn), ...atLarge.map(({ failure }) => failure), ...unexplained];
    if (own.length === 0 && failures.length === 0) return unknown(`The runner did not run ${path}`, path);
    const retried = own.flatMap((file) => testFailuresIn(file, 'passed'));
    return {
      ...(retried.length > 0 && { retried }),
      status: failures.length > 0 ? 'failed' : 'passed',
      tests: own.flatMap((file) => file.tests.map(({ path: titles, status, line }) => ({ path: titles, status, line }))),
      failures,
      durationMs: Math.round(own.reduce((sum, file) => sum + (file.durationMs ?? 0), 0)),
    };
  });
}

const failuresIn = (report: FileReport): Failure[] => [
  ...report.errors.map((error) => failureOf('load', error, report.file)),
  ...testFailuresIn(report, 'failed'),
];

/** The errors of a test that passed are those of its earlier tries. */
function testFailuresIn({ file, tests }: FileReport, status: 'passed' | 'failed'): Failure[] {
  return tests
    .filter((test) => test.status === status && (status === 'failed' || test.errors.length > 0))
    .map((test) => {
      const all = { message: test.errors.map((error) => error.message).join('\n') || 'failed', stack: test.errors[0]?.stack };
      const failure = failureOf('test', all, file);
      return {
        ...failure,
        title: test.path.join(' > '),
        ...((failure.file === file || file === '') && failure.line ? {} : { file, line: test.line }),
      };
    });
}

/** Placed in the test file if the stack passes through it, or else in the first file of the repository that it does. */
function failureOf(level: Failure['level'], error: ReportedError, file: string | undefined): Failure {
  const text = stripVTControlCharacters(`${error.message}\n${error.stack ?? ''}`);
  const frames = Array.from(text.matchAll(/\{root\}\/([^\n]+?)(?:\?[^:\n]*)?:(\d+)/g), (match) => ({
    file: decoded(match[1]!),
    line: Number(match[2]),
  })).filter((frame) => !frame.file.includes('node_modules/'));
  // A path that is no URL may hold a percent sign or a line break.
  const asWritten = Number.parseInt(text.split(`{root}/${file}:`)[1] ?? '');
  const place = frames.find((frame) => frame.file === file) ?? (asWritten ? { file, line: asWritten } : frames[0]) ?? { file };
  // The innermost frame comes first.
  const [first] = frames;
  const isInCode = first !== undefined && first.file !== file && !isTestSide(first.file);
  return {
    level,
    ...place,
    ...(isInCode && { thrownAt: first }),
    message: clip(
      stripVTControlCharacters(error.message)
        .replace(/\n\s+at .*/g, '')
        .trim(),
      KEPT_MESSAGE,
    ),
  };
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
