/** What every test runner's report is turned into. */
export interface TestReport {
  files: FileReport[];
  /** Errors outside any test, such as an unhandled rejection. */
  errors: (ReportedError & { file?: string })[];
}

export interface FileReport {
  file: string;
  tests: { path: string[]; status: 'passed' | 'failed' | 'skipped'; line?: number; errors: ReportedError[] }[];
  /** The file did not load, or a hook failed. */
  errors: ReportedError[];
  durationMs?: number;
}

export interface ReportedError {
  message: string;
  stack?: string;
}
