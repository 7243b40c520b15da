import { writeFileSync } from 'node:fs';
import type { TestReport } from '../../../checks/tests/report.ts';
import { turnCachesOff } from '../caches.ts';
import { claimFolders } from '../own-folders.ts';
import { Reporter } from '../reporter.ts';

export default class ReporterToFile extends Reporter {
  override onInit(vitest: Parameters<Reporter['onInit']>[0]): void {
    turnCachesOff(vitest);
    claimFolders(vitest);
    super.onInit(vitest);
  }

  protected deliver(report: TestReport): void {
    writeFileSync(process.env.OGUARD_REPORT!, JSON.stringify(report));
  }
}
