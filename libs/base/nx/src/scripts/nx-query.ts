import { existsSync, readFileSync } from 'node:fs';
import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { readJson, writeAtomically } from '@oguard/os';
import { adjustNxJson, describe, loadNx, runScript, type Nx } from '../load.ts';
import type { Graph, GraphTarget, Query, QueryRequest, TargetInput } from '../protocol.ts';

runScript(async () => {
  const { query, nx: dir, plugins, answerPath } = readJson(process.argv[2]!) as QueryRequest;
  const nx = loadNx(dir);
  adjustNxJson(nx, (config) => ({
    ...config,
    plugins: plugins
      ? config.plugins?.filter((entry) => !/^oguard(\/plugin)?$/.test(typeof entry === 'string' ? entry : entry.plugin))
      : [],
    pluginsConfig: {
      ...config.pluginsConfig,
      '@nx/js': {
        // Our own index finds the imports that cross projects, so Nx reads sources only where it would anyway.
        analyzeSourceFiles: plugins && readsSources(config),
        analyzeLockfile: query.op === 'lockfile',
        projectsAffectedByDependencyUpdates: 'auto',
      },
    },
  }));
  writeAtomically(answerPath, JSON.stringify(await answer(nx, query)));
});

function answer(nx: Nx, query: Query): Promise<unknown> {
  if (query.op === 'graph') return graph(nx, query.snapshot);
  return query.op === 'affected' ? affected(nx, query.snapshot, query.paths) : lockfile(nx, query.path, query.before);
}

function readsSources(config: NxJsonConfiguration): boolean {
  const declared = config.pluginsConfig?.['@nx/js'] as { analyzeSourceFiles?: boolean } | undefined;
  return declared
    ? declared.analyzeSourceFiles !== false
    : existsSync('node_modules/@nx/js') || existsSync('node_modules/@nx/workspace');
}

async function createGraph(nx: Nx): Promise<{ full: ProjectGraph; problem?: string }> {
  try {
    return { full: await nx('project-graph/project-graph').createProjectGraphAsync({ exitOnError: false }) };
  } catch (error) {
    const partial = (error as { getPartialProjectGraph?(): ProjectGraph | undefined }).getPartialProjectGraph?.();
    if (!partial || Object.keys(partial.nodes).length === 0) throw error;
    return {
      full: partial,
      problem: `Nx built only part of the project graph: ${describe(error).replace(/\s+/g, ' ').slice(0, 300)}`,
    };
  }
}

async function graph(nx: Nx, snapshot: string): Promise<Graph> {
  const { full, problem } = await createGraph(nx);
  writeAtomically(snapshot, JSON.stringify(full));
  const shared = nx('config/nx-json').readNxJson().namedInputs;
  const targetNames = [...new Set(Object.values(full.nodes).flatMap(({ data }) => Object.keys(data.targets ?? {})))];
  const needsOf = (project: string, target: string): GraphTarget['dependsOn'] => {
    try {
      return nx('tasks-runner/utils').getDependencyConfigs({ project, target }, {}, full, targetNames);
    } catch {
      // Nx refuses such a target only when it is run, and says why then.
      return [];
    }
  };
  const projects = Object.values(full.nodes).map(({ name, data }) => {
    const named = { ...shared, ...data.namedInputs } as Record<string, TargetInput[]>;
    const targets = Object.entries(data.targets ?? {}).map(([target, config]): [string, GraphTarget] => [
      target,
      {
        executor: config.executor,
        options: { ...config.options, ...config.configurations?.[config.defaultConfiguration ?? ''] } as Record<string, unknown>,
        continuous: config.continuous,
        configuration: config.defaultConfiguration,
        dependsOn: needsOf(name, target),
        inputs: expandInputs((config.inputs as TargetInput[] | undefined) ?? ['default'], named, []),
        outputs: config.outputs,
      },
    ]);
    const dependencies = (full.dependencies[name] ?? []).map((edge) => edge.target).filter((target) => target in full.nodes);
    return { name, root: data.root || '.', dependencies: [...new Set(dependencies)], targets: Object.fromEntries(targets) };
  });
  return { projects, problem };
}

function expandInputs(inputs: TargetInput[], named: Record<string, TargetInput[]>, within: string[]): TargetInput[] {
  return inputs.flatMap((input) => {
    const name = typeof input === 'string' ? input.replace(/^\^/, '') : input.input;
    if (name === undefined || !named[name]) return [input];
    return within.includes(name) ? [] : expandInputs(named[name], named, [...within, name]);
  });
}

async function affected(nx: Nx, snapshot: string, paths: string[]): Promise<string[]> {
  const full = (readJson(snapshot) as ProjectGraph | undefined) ?? (await createGraph(nx)).full;
  const { WholeFileChange, DeletedFileChange } = nx('project-graph/file-utils');
  const changes = paths.map((file) => ({
    file,
    getChanges: () => [existsSync(file) ? new WholeFileChange() : new DeletedFileChange()],
  }));
  return Object.keys((await nx('project-graph/affected/affected-project-graph').filterAffected(full, changes)).nodes);
}

async function lockfile(nx: Nx, file: string, before: string): Promise<string[] | null> {
  const full = await nx('project-graph/project-graph').createProjectGraphAsync({ exitOnError: false });
  const externals = full.externalNodes ?? {};
  const { LockFileChange } = nx('project-graph/file-utils');
  const changes = [{ file, getChanges: () => [new LockFileChange(before, readFileSync(file, 'utf8'))] }];
  const found = nx('plugins/js/project-graph/affected/lock-file-changes').lockFileDependencyChanges(
    changes,
    full.nodes,
    nx('config/nx-json').readNxJson(),
    readJson('package.json'),
    full,
  );
  // A lockfile that Nx reads as empty is one that it does not understand.
  if (found.changedExternalTypes.length > 0 || Object.keys(externals).length === 0) return null;
  const users = new Map<string, string[]>();
  for (const { source, target } of Object.values(full.dependencies).flat()) {
    if (source in externals) users.set(target, [...(users.get(target) ?? []), source]);
  }
  const reached = new Set(found.externals);
  for (const name of reached) for (const user of users.get(name) ?? []) reached.add(user);
  // An aliased package is imported by its node's name, not by its own.
  return [
    ...new Set([...reached].flatMap((name) => [externals[name]!.data.packageName, name.replace(/^npm:(@?[^@]+).*$/, '$1')])),
  ];
}
