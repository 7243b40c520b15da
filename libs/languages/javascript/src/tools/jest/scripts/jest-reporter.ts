// Jest writes its report only at the end. This keeps the journal meanwhile.
import { resolve } from 'node:path';
import type { FileReport } from '@oguard/model';
import { note } from '../../../checks/tests/journal.ts';
import { fileOf, type JestAssertion } from '../results.ts';

interface FileResult {
  testFilePath: string;
  failureMessage?: string | null;
  testExecError?: unknown;
  numFailingTests: number;
  perfStats: { start: number; end: number };
  testResults: JestAssertion[];
}

export default class JournalReporter {
  private readonly reports = new Map<string, FileReport[]>();
  private runsOfEachFile = 1;

  constructor(private readonly config: { nonFlagArgs: string[]; projects: string[] }) {}

  /** Where several projects run one file, Jest does not say which file that is. */
  onRunStart({ numTotalTestSuites }: { numTotalTestSuites: number }): void {
    const { nonFlagArgs, projects } = this.config;
    if (numTotalTestSuites > nonFlagArgs.length) this.runsOfEachFile = Math.max(1, projects.length);
  }

  onTestFileStart({ path }: { path: string }): void {
    note({ started: path });
  }

  onTestCaseResult(): void {
    note();
  }

  onTestFileResult(_test: unknown, result: FileResult): void {
    const report = fileOf(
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
    const reports = [...(this.reports.get(report.file) ?? []), report];
    this.reports.set(report.file, reports);
    if (reports.length < this.runsOfEachFile) note({ paused: report.file });
    else for (const ended of reports) note({ ended });
  }
}
