// Keeps Vitest's config and transformed modules between runs. Each test file still gets a new process or thread.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type { TestReport } from '../../../checks/tests/report.ts';
import { AFTER_FAILED_FILE_MS, NO_ANSWER, reply, serveWarm } from '../../serve-warm.ts';
import { createVitest, hasDom, manifestPath, serverOf, type Spec, type Vitest } from '../instance.ts';
import { fileOf, Reporter, type Task } from '../reporter.ts';
import { SpareWorkers } from '../spare-workers.ts';

/** Some file systems count time in steps of this size. */
const COARSEST_CLOCK_MS = 2000;

/** The guard reads an answer first, and may at once ask for more. */
const REFILL_MS = 250;

const spares = new SpareWorkers();
let refill: NodeJS.Timeout | undefined;
let earlyAnswer: NodeJS.Timeout | undefined;
let current: { files: string[]; decisive: string[]; report?: TestReport; stopped?: boolean } = { files: [], decisive: [] };

function stop(): void {
  current.stopped = true;
  void ready.then((vitest) => vitest.cancelCurrentRun('keyboard-input'));
}

function stopAt(failed: Task[]): void {
  if (current.stopped) return;
  const files = failed.map(fileOf).map((file) => ({ ...file, tests: file.tests.filter(({ status }) => status !== 'skipped') }));
  const report: TestReport = { files, errors: [] };
  reply({ report: JSON.stringify(report), failed: true, partial: true });
  stop();
}

class LiveReporter extends Reporter {
  override async onTaskUpdate(packs: [id: string, result: Task['result']][]): Promise<void> {
    await super.onTaskUpdate(packs);
    const { state } = await ready;
    // Until it has a duration, a test may be tried again, or be one that is meant to fail.
    const ended = packs.filter(([, result]) => result?.state === 'fail' && result.duration !== undefined);
    const tasks = ended.map(([id]) => state.idMap.get(id) as Task);
    const decisive = tasks.map((task) => task.file ?? task).find(({ filepath }) => current.decisive.includes(filepath));
    if (decisive) return stopAt([decisive]);
    if (current.report || !tasks.some(({ filepath }) => filepath)) return;
    const failedFiles = (): Task[] =>
      ([...state.filesMap.values()].flat() as Task[]).filter(({ result }) => result?.state === 'fail');
    earlyAnswer ??= setTimeout(() => stopAt(failedFiles()), AFTER_FAILED_FILE_MS);
  }

  protected deliver(report: TestReport): void {
    current.report = report;
  }
}

/** The guard has put the likeliest failure first. */
class InGivenOrder {
  sort(specs: Spec[]): Spec[] {
    const place = (spec: Spec): number => current.files.indexOf('moduleId' in spec ? spec.moduleId : spec[1]);
    return specs.toSorted((a, b) => place(a) - place(b));
  }
}

const ready = createVitest(process.argv.slice(2), { reporters: [new LiveReporter()] }).then(({ vitest }) => {
  Object.assign(vitest.config.sequence as object, { sequencer: InGivenOrder });
  // Left to itself, Vitest keeps a core free for transforming, which a warm runner hardly does.
  vitest.config.maxWorkers ??= availableParallelism();
  vitest.config.minWorkers ??= vitest.config.maxWorkers;
  preloadEnvironments(vitest);
  return vitest;
});

/** Up to Vitest 3, the next worker waits ready. It can then have loaded its DOM, which Vitest loads before any of the repository's code. */
function preloadEnvironments({ config, projects }: Vitest): void {
  const names = new Set(projects.filter(hasDom).map((project) => String(project.config.environment)));
  const { version } = createRequire(manifestPath)(manifestPath) as { version: string };
  if (names.size === 0 || parseInt(version) > 3) return;
  const preloads = [...names].flatMap((name) => ['--require', createRequire(manifestPath).resolve(name)]);
  for (const pool of ['threads', 'forks']) {
    const options = ((config.poolOptions ??= {})[pool] ??= {});
    options.execArgv = [...(options.execArgv ?? []), ...preloads];
  }
}

let lastRunAt = 0;
const stamps = new Map<string, number | undefined>();

async function run(): Promise<void> {
  const vitest = await ready;
  const servers = new Set([vitest, ...vitest.projects].map(serverOf));
  const graphs = [...servers].flatMap((server) =>
    Object.values(server.environments ?? { server }).map(({ moduleGraph }) => moduleGraph),
  );
  const since = lastRunAt - COARSEST_CLOCK_MS;
  lastRunAt = Date.now();
  for (const file of new Set(graphs.flatMap((graph) => [...graph.fileToModulesMap.keys()]))) {
    const stamp = file.includes('\0') ? undefined : statSync(file, { throwIfNoEntry: false })?.ctimeMs;
    if ((stamp ?? 0) >= since || (stamps.has(file) && stamps.get(file) !== stamp))
      for (const graph of graphs) graph.onFileChange(file);
    stamps.set(file, stamp);
  }
  // Up to Vitest 2, a run fails if any file that it knows of has ever failed.
  vitest.state.filesMap.clear();
  vitest.state.idMap.clear();
  process.exitCode = 0;
  if (!current.stopped) await vitest.start(current.files);
}

const showsFailure = ({ files, errors }: TestReport): boolean =>
  errors.length > 0 || files.some((file) => file.errors?.length || file.tests.some(({ status }) => status === 'failed'));

serveWarm(async (request, cancelled) => {
  current = request;
  cancelled.addEventListener('abort', stop);
  clearTimeout(refill);
  await run();
  clearTimeout(earlyAnswer);
  earlyAnswer = undefined;
  refill = setTimeout(() => spares.refill(), REFILL_MS);
  const [report, failed] = [current.stopped ? undefined : current.report, Boolean(process.exitCode)];
  // A failure that no file accounts for may be left over from an earlier run.
  return !report || (failed && !showsFailure(report)) ? NO_ANSWER : { report: JSON.stringify(report), failed };
});
