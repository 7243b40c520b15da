// One run of some test files, and what it says about the break that was on.
import type { FileReport, Notice, ReportedError } from '@oguard/model';
import type { TestReport } from '../checks/tests/report.ts';
import { nameOf, type Note, type Trial } from './protocol.ts';

export interface TrialOrder extends Pick<Trial, 'files' | 'only' | 'active' | 'isShared' | 'bails'> {
  programs: string[];
  timeoutMs: number;
}

/** A file that hung, or whose runner died, has no report. */
export interface TrialResult extends TestReport {
  notes: Note[];
}

export type RunTrial = (order: TrialOrder) => Promise<TrialResult>;

/** What one test file did with one break. Tests are given by name, and the empty name is the file outside its tests. */
export interface FileOutcome {
  /** The tests in which the broken code ran. */
  reached: Set<string>;
  passed: Set<string>;
  failed: Map<string, Notice>;
  /** A test timed out, which may have any cause, or the file was not run to its end. */
  isUnfinished: boolean;
}

const TIMEOUT = /timed out (in|after) \d|Exceeded timeout of|Timeout - Async|Timeout of \d+ms exceeded/i;
const ASSERTION =
  /^\W*(Assertion\w*|JestAssertionError|TestingLibraryElementError)\b|\bexpect\W*\(|\bexpected\b|Snapshot|Unable to find/i;

/** An assertion that nothing throws only passes a crash on. */
const CAUGHT_CRASH =
  /(Got unwanted (exception|rejection)|to not throw|not\S*\.\S*toThrow)[^]*(TypeError|ReferenceError|Cannot (read|destructure)|is not (a function|iterable|defined))/;

const FRAME = /^\s*at (?!.*(node_modules|node:|<anonymous>\)?$)).*:\d+.*/m;

/** An error that the test itself throws, as when it reads a part of a result that is not there, is as good as an assertion. */
const noticeOf = (errors: ReportedError[], file: string): Notice =>
  errors.some(
    ({ message, stack = '' }) =>
      !CAUGHT_CRASH.test(message) && (ASSERTION.test(message) || FRAME.exec(stack)?.[0].includes(`/${file}:`)),
  )
    ? 'assertion'
    : 'crash';

const isTimeout = (errors: ReportedError[]): boolean => errors.some(({ message }) => TIMEOUT.test(message));

/** A runner with several projects reports a file once for each. */
export const reportsOf = ({ files }: TrialResult, file: string): FileReport[] => files.filter((each) => each.file === file);

export const errorsOutsideTests = (result: TrialResult, file: string): ReportedError[] => [
  ...reportsOf(result, file).flatMap(({ errors }) => errors),
  ...result.errors.filter((error) => error.file === file || error.file === undefined),
];

/** Undefined when the run is no evidence: the file has no report, or the broken code had to be stopped. */
export function outcomeOf(result: TrialResult, file: string): FileOutcome | undefined {
  const reports = reportsOf(result, file);
  const notes = result.notes.filter((each) => each.file === file);
  if (reports.length === 0 || notes.some((each) => 'refused' in each)) return undefined;

  const outcome: FileOutcome = {
    reached: new Set(notes.flatMap((each) => ('hit' in each ? each.test : []))),
    passed: new Set(),
    failed: new Map(),
    isUnfinished: notes.some((each) => 'bailed' in each),
  };
  const outside = errorsOutsideTests(result, file);
  const tests = reports.flatMap((report) => report.tests).map(({ path, ...rest }) => ({ name: nameOf(path), ...rest }));
  for (const { name, status, errors } of [
    ...tests,
    ...(outside.length > 0 ? [{ name: '', status: 'failed', errors: outside }] : []),
  ]) {
    if (status === 'passed') outcome.passed.add(name);
    else if (status === 'failed' && isTimeout(errors)) outcome.isUnfinished = true;
    else if (status === 'failed') outcome.failed.set(name, noticeOf(errors, file));
  }
  // Several tests may share a name.
  for (const { name } of tests.filter(({ status }) => status === 'failed')) outcome.passed.delete(name);
  return outcome;
}
