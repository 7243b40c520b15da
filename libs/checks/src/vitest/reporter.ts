// Vitest's own JSON report leaves out unhandled errors, and calls such a run a success.
import type { FileReport, ReportedError } from '@oguard/model';
import { SEARCHING } from '@oguard/records';
import type { TestReport } from '../tests/report.ts';

interface VitestError {
  name?: string;
  message?: string;
  stack?: string;
  diff?: string;
  stacks?: { file: string; line: number }[];
  VITEST_TEST_PATH?: string;
}

export interface Task {
  name: string;
  filepath: string;
  mode: string;
  /** It is expected to fail, so its passing shows nothing. */
  fails?: boolean;
  tasks?: Task[];
  file?: Task;
  location?: { line: number };
  result?: { state: string; errors?: VitestError[]; duration?: number };
}

interface Configured {
  config: { snapshotOptions: { updateSnapshot: string }; includeTaskLocation: boolean };
}

function errorOf(error: VitestError | undefined): ReportedError {
  const frames = error?.stacks?.map((frame) => `at ${frame.file}:${frame.line}`).join('\n');
  return {
    message: `${error?.name ?? 'Error'}: ${error?.message ?? ''}${error?.diff ? `\n${error.diff}` : ''}`,
    stack: frames || error?.stack,
  };
}

export function fileOf(file: Task): FileReport {
  const report: FileReport = { file: file.filepath, tests: [], errors: [], durationMs: file.result?.duration };
  const visit = (task: Task, path: string[]): void => {
    const errors = (task.result?.errors ?? []).map(errorOf);
    if (task.tasks) {
      report.errors.push(...errors);
      for (const inner of task.tasks) visit(inner, [...path, inner.name]);
      return;
    }
    const state = task.result?.state;
    report.tests.push({
      path,
      status: state === 'pass' && !task.fails ? 'passed' : state === 'fail' ? 'failed' : 'skipped',
      line: task.location?.line,
      errors,
    });
  };
  visit(file, []);
  return report;
}

function reportOf(files: Task[], errors: VitestError[]): TestReport {
  return {
    // A file that never finished must not read as one with nothing but skipped tests.
    files: files.filter((file) => file.mode === 'skip' || /^(pass|fail|skip|todo)$/.test(file.result?.state ?? '')).map(fileOf),
    errors: errors.map((error) => ({ ...errorOf(error), file: error.VITEST_TEST_PATH })),
  };
}

export abstract class Reporter {
  protected abstract deliver(report: TestReport): void;

  onInit(vitest: Configured & { projects: Configured[] }): void {
    for (const { config } of [vitest, ...vitest.projects]) {
      config.snapshotOptions.updateSnapshot = 'none';
      config.includeTaskLocation = true;
    }
    Reflect.set(globalThis, SEARCHING, true);
  }

  /** Vitest 1 to 3 have found the test files. */
  onPathsCollected(): void {
    Reflect.set(globalThis, SEARCHING, false);
  }

  /** The same from Vitest 3 on. */
  onTestRunStart(): void {
    this.onPathsCollected();
  }

  /** Vitest 1 to 3. */
  onFinished(files: Task[] = [], errors: VitestError[] = []): void {
    this.deliver(reportOf(files, errors));
  }

  /** Vitest 3 and 4. */
  onTestRunEnd(modules: { task: Task }[], errors: VitestError[]): void {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    );
  }
}
