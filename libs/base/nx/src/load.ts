// Loads Nx's inner modules. These are all the places that patch Nx, and each says why:
// - here: which TypeScript it gets, and what it reads from nx.json
// - quick-start.ts: how its modules are found and compiled, and when some of them load
// - shared-cache.ts: where its cache is, and which hits count
// - scripts/nx-tasks.ts: the process in which it runs our executor
// - scripts/nx-target.ts: that it has no remote cache
import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import type { NxJsonConfiguration, ProjectGraph, Task, TaskGraph } from '@nx/devkit';
import { vendoredDir } from '@oguard/os';
import { startQuickly } from './quick-start.ts';

interface TaskResult {
  task: Task;
  status: string;
  code: number;
  terminalOutput?: string;
}

export interface TaskEnding {
  code: number;
  terminalOutput: string;
}

export type ForkTask = (task: Task, options: { temporaryOutputPath: string }) => Promise<object>;

interface DbCache {
  get: (this: DbCache, task: Task) => Promise<{ code: number } | null>;
  /** Nx 22 and later. */
  getBatch(this: DbCache, tasks: Task[]): Promise<Map<string, unknown>>;
  put: (this: DbCache, ...given: unknown[]) => Promise<void>;
  getRemoteCache(): Promise<unknown>;
}

/** Every inner module of Nx that we use. Each has this shape in Nx 21 to 24, unless it says otherwise. */
interface Internals {
  'config/nx-json': { readNxJson(this: void, root?: string): NxJsonConfiguration };
  'project-graph/project-graph': { createProjectGraphAsync(options: { exitOnError: boolean }): Promise<ProjectGraph> };
  'project-graph/file-utils': {
    WholeFileChange: new () => unknown;
    DeletedFileChange: new () => unknown;
    /** Nx 24 only. */
    LockFileChange: new (before: string, after: string) => unknown;
  };
  'project-graph/affected/affected-project-graph': {
    filterAffected(graph: ProjectGraph, changes: unknown[]): Promise<ProjectGraph>;
  };
  /** Nx 24 only. */
  'plugins/js/project-graph/affected/lock-file-changes': {
    lockFileDependencyChanges(
      changes: unknown[],
      nodes: unknown,
      nxJson: unknown,
      manifest: unknown,
      graph: ProjectGraph,
    ): { externals: string[]; changedExternalTypes: string[] };
  };
  'tasks-runner/create-task-graph': {
    createTaskGraph(
      graph: ProjectGraph,
      extra: object,
      projects: string[],
      targets: string[],
      configuration: undefined,
      overrides: object,
      excludeDependencies?: boolean,
    ): TaskGraph;
  };
  'tasks-runner/utils': {
    getDependencyConfigs(
      task: { project: string; target: string },
      extra: object,
      graph: ProjectGraph,
      targetNames: string[],
    ): { target: string; projects?: string[] }[];
  };
  'tasks-runner/forked-process-task-runner': {
    ForkedProcessTaskRunner: { prototype: Record<'forkProcess' | 'forkProcessLegacy', ForkTask> };
  };
  'tasks-runner/running-tasks/noop-child-process': { NoopChildProcess: new (ending: TaskEnding) => object };
  'tasks-runner/cache': { DbCache: { prototype: DbCache } };
  'utils/cache-directory': { cacheDir: string };
  'utils/db-connection': { getDbConnection(this: void, options?: { directory?: string }): unknown };
  'hasher/hash-plan-inspector': {
    HashPlanInspector: new (graph: ProjectGraph) => {
      init(): Promise<void>;
      inspectHashPlan(
        projects: string[],
        targets: string[],
        configuration: undefined,
        overrides: object,
        extra: object,
        excludeDependencies: boolean,
      ): Record<string, string[]>;
    };
  };
  'tasks-runner/init-tasks-runner': {
    runDiscreteTasks(
      this: void,
      tasks: Task[],
      graph: ProjectGraph,
      taskGraph: TaskGraph,
      nxJson: object,
      lifeCycle: object,
    ): Promise<Promise<TaskResult[]>[]>;
  };
  native: {
    connectToNxDb(): unknown;
    closeDbConnection(): unknown;
    /** Used of our own Nx only. */
    HttpRemoteCache: new () => {
      retrieve(hash: string, dir: string): Promise<{ terminalOutput?: string } | null>;
      store(hash: string, dir: string, terminalOutput: string, code: number): Promise<boolean>;
    };
  };
}

export type Nx = <Name extends keyof Internals>(name: Name) => Internals[Name];

export function loadNx(dir: string, { savesCode = true } = {}): Nx {
  const load = createRequire(join(dir, 'package.json'));
  redirectTypeScript();
  startQuickly(dir, savesCode);
  // Under Plug'n'Play, our copy cannot be asked for by its name.
  const source = dir === vendoredDir('nx') ? './dist/src' : 'nx/src';
  return (name) => load(`${source}/${name}`) as never;
}

/**
 * Gives Nx our TypeScript where the repository has none, or has version 7. That one has no compiler API, and Nx's graph
 * crashes on it with "readConfigFile is not a function".
 */
function redirectTypeScript(): void {
  const own = createRequire(import.meta.filename);
  const ours = own.resolve('typescript');
  const loader = Module as unknown as { _resolveFilename(this: void, request: string, ...rest: unknown[]): string };
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (request, ...rest) => {
    if (request !== 'typescript') return resolve(request, ...rest);
    try {
      const { version } = own(resolve('typescript/package.json', ...rest)) as { version: string };
      return Number.parseInt(version) < 7 ? resolve(request, ...rest) : ours;
    } catch {
      return ours;
    }
  };
}

/**
 * Changes what Nx reads from nx.json, without touching the file. Nx has no variable or argument for its plugins and for
 * what it analyses, and a repository with no nx.json must not be given one.
 */
export function adjustNxJson(nx: Nx, adjust: (config: NxJsonConfiguration) => NxJsonConfiguration): void {
  const module = nx('config/nx-json');
  const read = module.readNxJson;
  module.readNxJson = (root) => adjust(read(root));
}

export function runScript(main: () => Promise<number | void>): void {
  main().then(
    (code) => process.exit(code ?? 0),
    (error: unknown) => {
      console.error(describe(error));
      process.exit(1);
    },
  );
}

export function describe(error: unknown): string {
  const inner = (error as { getErrors?(): Error[] }).getErrors?.()[0] ?? error;
  return (inner instanceof Error ? inner.message : String(inner)).replace(/\n\s+at .*/g, '');
}
