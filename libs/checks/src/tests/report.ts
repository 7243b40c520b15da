import type { FileReport, ReportedError } from '@oguard/model';

export type { FileReport, ReportedError };

/** What every test runner's report is turned into. */
export interface TestReport {
  files: FileReport[];
  /** Errors outside any test, such as an unhandled rejection. */
  errors: (ReportedError & { file?: string })[];
}
