// Runs one target with Nx's task runner, in the workspace that is the current folder.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import type { ProjectGraph, Task, TaskGraph } from '@nx/devkit';
import { observerEnvironment, readLog, readObserved } from '@oguard/git';
import type { NxRecord } from '@oguard/model';
import { makeTemporaryDir, parseJson, removeDir, workDirOf, type Entry } from '@oguard/os';
import { digest, parseInput } from '@oguard/util';
import { locateNx, nxEnvironment } from '../installation.ts';
import { maskKeptOutput } from '../kept-output.ts';
import { loadNx, runScript, type Nx } from '../load.ts';
import { OUTER_OBSERVER, TARGET_ORDERS, type TargetOrders } from '../protocol.ts';
import { REMOTE_CACHE } from '../remote-cache.ts';
import { findCachePlace, ownCachePlace, useCache } from '../shared-cache.ts';
import { TaskInputs } from '../task-inputs.ts';

const [project = '', target = '', ...rest] = process.argv.slice(2);
// Flags only show a reader which options are forwarded.
const report = rest.find((arg) => !arg.startsWith('--'));
const root = process.cwd();
const usersEnv = { ...process.env };
const orders = parseJson(usersEnv[TARGET_ORDERS]) as TargetOrders | undefined;
const outer = parseJson(usersEnv[OUTER_OBSERVER]) as { log: string } | undefined;

// This is a check's command, so what it wrote among the installed packages would count as that command's doing.
const loadWorkspaceNx = (): Nx => loadNx(locateNx(root).dir, { savesCode: false });

runScript(async () => {
  if (project === '--where') return console.log(JSON.stringify(ownCachePlace(loadWorkspaceNx())));
  const scratch = makeTemporaryDir(orders?.home ?? root);
  process.on('exit', () => removeDir(scratch));
  const nx = start(scratch);
  const graph = await nx('project-graph/project-graph').createProjectGraphAsync({ exitOnError: false });
  const tasks = taskGraphOf(nx, graph);
  const task = taskIn(tasks)!;
  const place =
    orders?.cache && task.cache ? findCachePlace(join(orders.home, orders.workspace), process.argv[1]!, usersEnv) : undefined;
  const inputs = place && orders && new TaskInputs(orders, task.id, await hashedFiles(nx, graph, orders));
  const cache = inputs && useCache(nx, place, (hash) => inputs.allow(hash));
  task.cache = cache !== undefined;

  const [log, startedAt] = [join(scratch, 'observed.log'), Date.now()];
  if (orders) Object.assign(process.env, observerEnvironment({ root: orders.dir, log }, process.env));
  const { status, hash, code } = await run(nx, graph, tasks, task);
  const hit = status.includes('cache');
  const entries = hit ? entriesOf(inputs?.of(hash)) : readLog(log);
  const observed = orders && !hit ? readObserved(entries, orders.dir, startedAt) : undefined;
  if (orders && observed) maskKeptOutput(nx, { hash, node: graph.nodes[project]!, target }, orders, observed);
  if (outer) appendFileSync(outer.log, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  if (status === 'success' && inputs && observed && !cache?.wasTurnedDown()) {
    const outputs = task.outputs.map((output) => posix.join(orders.workspace, output));
    inputs.keep(hash, observed.stamps, outputs);
  }
  if (report) writeFileSync(report, JSON.stringify({ hash, hit } satisfies NxRecord));
  return hit || status === 'success' ? 0 : code || 1;
});

const taskIn = ({ tasks }: TaskGraph): Task | undefined =>
  Object.values(tasks).find(({ target: each }) => each.project === project && each.target === target);

/** A task gets forwarded options only in the graph of the task that forwards them, which the baseline may not have. */
function taskGraphOf(nx: Nx, graph: ProjectGraph): TaskGraph {
  const from = (owner: string, name: string): TaskGraph =>
    nx('tasks-runner/create-task-graph').createTaskGraph(graph, {}, [owner], [name], undefined, { __overrides_unparsed__: [] });
  const by = orders?.forwardedBy;
  const forwarding = by && graph.nodes[by.project]?.data.targets?.[by.name] ? from(by.project, by.name) : undefined;
  return forwarding && taskIn(forwarding) ? forwarding : from(project, target);
}

function start(scratch: string): Nx {
  // A copy keeps Nx's data where Nx does not take it for a file of the workspace.
  const kept = orders && (orders.dir === orders.home ? join(workDirOf(orders.home), 'nx') : join(root, 'node_modules/.cache'));
  const dataDir = kept ? join(kept, `targets-${digest(orders.workspace).slice(0, 8)}`) : join(scratch, 'nx');
  Object.assign(process.env, nxEnvironment(root, dataDir), {
    NX_SKIP_REMOTE_CACHE: 'true',
    NX_STREAM_OUTPUT: 'true',
    // With a terminal of its own, a tool would colour and wrap what it prints.
    NX_NATIVE_COMMAND_RUNNER: 'false',
    NX_ORIGINAL_FORCE_COLOR: '0',
  });
  for (const name of [
    REMOTE_CACHE,
    TARGET_ORDERS,
    OUTER_OBSERVER,
    'NX_CACHE_FAILURES',
    'NX_CLOUD_ACCESS_TOKEN',
    'NX_CLOUD_AUTH_TOKEN',
  ])
    delete process.env[name];
  const nx = loadWorkspaceNx();
  // Nothing may leave the machine, and with an `nxCloudId` Nx 22.1 tries to download its cloud client despite NX_NO_CLOUD.
  nx('tasks-runner/cache').DbCache.prototype.getRemoteCache = () => Promise.resolve(null);
  return nx;
}

async function run(
  nx: Nx,
  graph: ProjectGraph,
  tasks: TaskGraph,
  task: Task,
): Promise<{ status: string; hash: string; code: number }> {
  // Nx would reach for its cloud with the rest of the configuration.
  const { namedInputs, targetDefaults, pluginsConfig } = nx('config/nx-json').readNxJson();
  const config = { namedInputs, targetDefaults, pluginsConfig };
  const [result] = (
    await Promise.all(await nx('tasks-runner/init-tasks-runner').runDiscreteTasks([task], graph, tasks, config, {}))
  ).flat();
  return { ...result!, hash: result!.task.hash ?? '' };
}

async function hashedFiles(nx: Nx, graph: ProjectGraph, { workspace }: TargetOrders): Promise<Set<string>> {
  try {
    const inspector = new (nx('hasher/hash-plan-inspector').HashPlanInspector)(graph);
    await inspector.init();
    const plan = Object.values(inspector.inspectHashPlan([project], [target], undefined, {}, {}, true)).flat();
    return new Set(
      plan.filter((line) => line.startsWith('file:')).map((line) => posix.join(workspace, line.slice('file:'.length))),
    );
  } catch {
    // An early Nx 21 cannot tell, so every changed file counts as left out.
    return new Set();
  }
}

/** For a hit: what the run that made the entry used. */
function entriesOf(stamps: object | undefined): Entry[] {
  if (!stamps) return [['unseen', "Nx's cache gave its result"]];
  return Object.keys(stamps)
    .map(parseInput)
    .flatMap(({ kind, path }): Entry[] => (kind === 'ignored' || kind === 'history' ? [] : [[kind, resolve(orders!.dir, path)]]));
}
