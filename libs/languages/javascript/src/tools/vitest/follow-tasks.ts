// Vitest 1 to 5 note the running suite or test in their worker's `current`. Watching that needs no setup file and no runner.
import type { Capture } from '../../execution/capture.ts';

interface Task {
  name: string;
  mode: string;
  filepath?: string;
  concurrent?: boolean;
  tasks?: Task[];
  result?: { state: string };
}

interface Placed {
  task: Task;
  titles: string[];
  suite: Task;
  isConcurrent: boolean;
}

const isToRun = ({ mode }: Task): boolean => mode === 'run' || mode === 'queued';

function testsIn(suite: Task, titles: string[] = [], isConcurrent = false): Placed[] {
  return suite.tasks!.flatMap((task) => {
    const placed = { task, suite, titles: [...titles, task.name], isConcurrent: isConcurrent || task.concurrent === true };
    return task.tasks ? testsIn(task, placed.titles, placed.isConcurrent) : placed;
  });
}

/** As under a filter of Vitest's own, a suite with nothing left to run is spared its hooks. */
function skipEmptied(suite: Task): void {
  for (const inner of suite.tasks!) if (inner.tasks) skipEmptied(inner);
  if (!suite.filepath && isToRun(suite) && suite.tasks!.length > 0 && !suite.tasks!.some(isToRun)) suite.mode = 'skip';
}

class Follower {
  private tests: Placed[] | undefined;
  private readonly ids = new Map<Task | undefined, number>();
  private running: Placed | undefined;

  constructor(private readonly capture: Capture) {}

  finished(): number[] {
    return (this.tests ?? []).flatMap(({ task }, id) => (/^(pass|fail)$/.test(task.result?.state ?? '') ? [id] : []));
  }

  enter(task: Task | undefined): void {
    // A file is also current while it loads, when it has no tests yet.
    if (!this.tests && task?.filepath && task.tasks?.length) this.begin(task);
    const [{ timeline }, id, ended] = [this.capture, this.ids.get(task), this.running];
    if (!timeline) return;
    this.running = id === undefined ? undefined : this.tests![id];
    if (id !== undefined) return timeline.beginTest(id);
    // Nothing tells of the end of a test that skips itself, so its suite's hooks may have run since.
    if (ended?.task.result?.state === 'skip') timeline.note('crossesSuites');
    const siblings = ended?.suite.tasks ?? [];
    const next = siblings.slice(siblings.indexOf(ended?.task as Task) + 1).find(isToRun);
    if (!next || next.tasks) timeline.beginHooks();
  }

  private begin(file: Task): void {
    this.tests = testsIn(file);
    const chosen = this.capture.choose(file.filepath!, this.tests);
    this.tests.forEach(({ task }, id) => {
      this.ids.set(task, id);
      if (chosen && !chosen.has(id) && isToRun(task)) Object.assign(task, { mode: 'skip', result: { state: 'skip' } });
    });
    if (chosen) skipEmptied(file);
  }
}

/** Leaves out the tests that the capture does not want, and tells it of the others. Returns a function that lists those which finished. */
export function followTasks(worker: object, capture: Capture): () => number[] {
  const follower = new Follower(capture);
  let current = Reflect.get(worker, 'current') as Task | undefined;
  Reflect.defineProperty(worker, 'current', {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(task: Task | undefined) {
      current = task;
      try {
        follower.enter(task);
      } catch {
        // The file then has no record.
        capture.stop();
      }
    },
  });
  return () => follower.finished();
}
