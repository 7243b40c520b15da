import type { CheckReport, Command, FileReport, Outcome, ReportedError } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { fromRoot } from '../../tools/arguments.ts';

/** What our reporters write from inside a runner: a `CheckReport` with the runner's own paths. */
export interface TestReport {
  files: FileReport[];
  /** Errors outside any test, such as an unhandled rejection. */
  errors: (ReportedError & { file?: string })[];
}

export function ownReport(command: Command, outcome: Outcome): CheckReport | undefined {
  const report = parseJson(outcome.report) as TestReport | undefined;
  return (
    report && {
      files: report.files.map((each) => ({ ...each, file: fromRoot(command, each.file) })),
      errors: report.errors.map((each) => ({ ...each, file: each.file && fromRoot(command, each.file) })),
    }
  );
}
