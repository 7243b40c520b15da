import { writeFileSync } from 'node:fs';
import type { TestReport } from '../../tests/report.ts';
import { Reporter } from '../reporter.ts';

export default class ReporterToFile extends Reporter {
  protected deliver(report: TestReport): void {
    writeFileSync(process.env.OGUARD_REPORT!, JSON.stringify(report));
  }
}
