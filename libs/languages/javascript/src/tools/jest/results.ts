import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { FileReport } from '@oguard/model';

export interface JestAssertion {
  ancestorTitles: string[];
  title: string;
  status: string;
  failing?: boolean;
  failureMessages: string[] | null;
  location?: { line: number } | null;
}

/** One test file in Jest's JSON report. */
export interface JestFile {
  name: string;
  status: string;
  message: string;
  startTime: number;
  endTime: number;
  assertionResults: JestAssertion[];
}

/** One test file as Jest's reporters and runners see it. */
export interface FileResult {
  testFilePath: string;
  failureMessage?: string | null;
  testExecError?: unknown;
  numFailingTests: number;
  perfStats: { start: number; end: number };
  testResults: JestAssertion[];
}

export const fileOfResult = (result: FileResult): FileReport =>
  fileOf(
    {
      name: result.testFilePath,
      status: result.testExecError || result.numFailingTests > 0 ? 'failed' : 'passed',
      message: result.failureMessage ?? '',
      startTime: result.perfStats.start,
      endTime: result.perfStats.end,
      assertionResults: result.testResults,
    },
    resolve,
  );

const RELATIVE_FRAME = /^( +at (?:.*? \()?)([\w.@][^\n:]*:\d+)/gm;

/** `fromJest` completes a path that Jest gives from its own folder. */
export function fileOf(
  { name, status, message: coloured, startTime, endTime, assertionResults }: JestFile,
  fromJest: (place: string) => string,
): FileReport {
  const message = stripVTControlCharacters(coloured);
  const tests = assertionResults.map((test) => ({
    path: [...test.ancestorTitles, test.title],
    status:
      (test.status === 'passed' && !test.failing) || test.status === 'failed'
        ? (test.status as 'passed' | 'failed')
        : ('skipped' as const),
    line: test.location?.line,
    errors: (test.failureMessages ?? []).map((text) => ({ message: text, stack: text })),
  }));
  // ts-jest reports a type error this way too: as a suite that failed with no tests.
  const broken = message.indexOf('Test suite failed to run');
  const cause =
    broken >= 0
      ? message.slice(broken).replace(/^.*\s*/, '')
      : status === 'failed' && !tests.some((test) => test.status === 'failed')
        ? message
        : undefined;
  const errors =
    cause === undefined
      ? []
      : [
          {
            message: withoutCodeFrame(cause),
            stack: cause
              .replace(/^\s*(\S+:\d+):\d+ - error/m, (_, place: string) => fromJest(place))
              .replace(RELATIVE_FRAME, (_, lead: string, place: string) => lead + fromJest(place)),
          },
        ];
  return { file: name, tests, errors, durationMs: endTime - startTime };
}

/** Jest's long advice on syntax errors comes before the error itself. */
const withoutCodeFrame = (text: string): string =>
  text.replace(/^Jest encountered an unexpected token[^]*?Details:\s*/, '').replace(/^.*\d* \| .*\n?/gm, '');
