// Jest writes its report only at the end. This keeps the journal meanwhile.
import type { FileReport } from '@oguard/model';
import { note } from '../../../checks/tests/journal.ts';
import { fileOfResult, type FileResult } from '../results.ts';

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
    const report = fileOfResult(result);
    const reports = [...(this.reports.get(report.file) ?? []), report];
    this.reports.set(report.file, reports);
    if (reports.length < this.runsOfEachFile) note({ paused: report.file });
    else for (const ended of reports) note({ ended });
  }
}
