import type { CheckReport, Command, FileReport, Outcome, ReportedError } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { fromRoot } from '../../tools/arguments.ts';

/** What our reporters write from inside a runner: a `CheckReport` with the runner's own paths. */
export interface TestReport {
  files: FileReport[];
  /** Errors outside any test, such as an unhandled rejection. */
  errors: (ReportedError & { file?: string })[];
  /** The process ended before the run did. */
  incomplete?: boolean;
}

const isListOf = (value: unknown, isItem: (item: Record<string, unknown>) => boolean): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === 'object' && item !== null && isItem(item as never));

const areErrors = (value: unknown): boolean => isListOf(value, ({ message }) => typeof message === 'string');

const areTests = (value: unknown): boolean =>
  isListOf(
    value,
    ({ path, status, errors }) => Array.isArray(path) && /^(passed|failed|skipped)$/.test(String(status)) && areErrors(errors),
  );

export const isTestReport = (value: unknown): value is TestReport =>
  isListOf(
    [value],
    ({ files, errors }) =>
      areErrors(errors) &&
      isListOf(files, (each) => typeof each.file === 'string' && areTests(each.tests) && areErrors(each.errors)),
  );

export function ownReport(command: Command, outcome: Outcome): CheckReport | undefined {
  const report = parseJson(outcome.report) as TestReport | undefined;
  return (
    report && {
      files: report.files.map((each) => ({ ...each, file: fromRoot(command, each.file) })),
      errors: report.errors.map((each) => ({ ...each, file: each.file && fromRoot(command, each.file) })),
      incomplete: report.incomplete,
    }
  );
}
