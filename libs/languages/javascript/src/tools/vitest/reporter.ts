// Vitest's own JSON report leaves out unhandled errors, and calls such a run a success.
import type { FileReport, ReportedError } from '@oguard/model';
import { SEARCHING } from '@oguard/os';
import { note } from '../../checks/tests/journal.ts';
import type { TestReport } from '../../checks/tests/report.ts';

interface VitestError {
  name?: string;
  message?: string;
  stack?: string;
  diff?: string;
  stacks?: { file: string; line: number }[];
  cause?: VitestError;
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

interface Vitest extends Configured {
  projects: Configured[];
  state: { idMap: Map<string, Task>; getUnhandledErrors(): VitestError[] };
}

/** How often errors outside any test are looked for, since Vitest has no event for them. */
const STRAY_ERRORS_MS = 200;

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

/** A file that never finished must not read as one with nothing but skipped tests. */
const isFinished = (file: Task): boolean => file.mode === 'skip' || /^(pass|fail|skip|todo)$/.test(file.result?.state ?? '');

/** The files whose worker an error kept from starting, as when their environment does not load. */
const unstartedBy = ({ message = '' }: VitestError): string[] =>
  /Failed to start \S+ worker for test files (.+)\.$/s.exec(message)?.[1]!.split(/, (?=\/|\w:)/) ?? [];

/** An error outside any test. The pool's own says only that a worker failed, and its cause says why. */
function strayOf(error: VitestError): TestReport['errors'][number] {
  const isPools = error.cause && error.message?.startsWith('[vitest-pool');
  return isPools ? strayOf(error.cause!) : { ...errorOf(error), file: error.VITEST_TEST_PATH };
}

const unstartedFiles = (error: VitestError): FileReport[] =>
  unstartedBy(error).map((file) => ({ file, tests: [], errors: [strayOf(error)] }));

function reportOf(files: Task[], errors: VitestError[]): TestReport {
  return {
    files: [...files.filter(isFinished).map(fileOf), ...errors.flatMap(unstartedFiles)],
    errors: errors.filter((error) => unstartedBy(error).length === 0).map(strayOf),
  };
}

export abstract class Reporter {
  private state!: Vitest['state'];
  /** For each file, the projects that have yet to run it, and what the others found. */
  private runs = new Map<string, { left: number; reports: FileReport[] }>();
  private readonly noted = new Set<Task | VitestError>();

  protected abstract deliver(report: TestReport): void;

  onInit(vitest: Vitest): void {
    this.state = vitest.state;
    setInterval(() => this.noteStrayErrors(), STRAY_ERRORS_MS).unref();
    for (const { config } of [vitest, ...vitest.projects]) {
      config.snapshotOptions.updateSnapshot = 'none';
      config.includeTaskLocation = true;
    }
    Reflect.set(globalThis, SEARCHING, true);
  }

  /** Vitest 1 to 3 have found the test files. Each is listed once for each project that runs it. */
  onPathsCollected(paths: string[] = []): void {
    Reflect.set(globalThis, SEARCHING, false);
    this.noted.clear();
    this.runs = new Map(paths.map((path) => [path, { left: 0, reports: [] }]));
    for (const path of paths) this.runs.get(path)!.left++;
  }

  /** The same from Vitest 3 on. */
  onTestRunStart(specifications: { moduleId: string }[]): void {
    this.onPathsCollected(specifications.map(({ moduleId }) => moduleId));
  }

  /** From Vitest 3 on, a file is known before it loads, which may be where it hangs. */
  onTestModuleQueued({ moduleId }: { moduleId: string }): void {
    note({ started: moduleId });
  }

  onCollected(files: Task[] = []): void {
    for (const file of files) if (!isFinished(file)) note({ started: file.filepath });
  }

  onTaskUpdate(packs: [id: string, result: Task['result']][]): void | Promise<void> {
    note();
    for (const [id] of packs) {
      const task = this.state.idMap.get(id);
      if (task?.filepath && isFinished(task)) this.noteEnd(task);
    }
  }

  private noteEnd(file: Task): void {
    const runs = this.runs.get(file.filepath);
    if (!runs || this.noted.has(file)) return;
    this.noted.add(file);
    this.noteStrayErrors();
    runs.reports.push(fileOf(file));
    if (--runs.left > 0) note({ paused: file.filepath });
    else for (const ended of runs.reports) note({ ended });
  }

  private noteStrayErrors(): void {
    for (const error of this.state.getUnhandledErrors().filter((each) => !this.noted.has(each))) {
      this.noted.add(error);
      note({ error: strayOf(error) });
    }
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
