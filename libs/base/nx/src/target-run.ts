import { join } from 'node:path';
import type { NxTarget, RunSpec } from '@oguard/model';
import { isCi, ORDERS, readText } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { locateNx } from './installation.ts';
import { OUTER_OBSERVER, TARGET_ORDERS, type TargetOrders } from './protocol.ts';

/** More would not fit in a variable, and then the cache is left out. */
const MOST_CHANGED = 300;

/** Shell text that runs one target through Nx's task runner, without the targets that it depends on. */
export const targetLine = (project: string, target: string): string =>
  `node {assets}/nx-target.cjs ${shellJoin([project, target])}`;

/**
 * A run as Nx would make it. A whole target is the repository's own task, and a part of one gets that task's variables.
 * `changed` is set where the task may use the user's cache, and lists the changed files that it may read.
 */
export function asNxRuns(spec: RunSpec, target: NxTarget, isWhole: boolean, changed: string[] | undefined): RunSpec {
  const { dir, home } = spec;
  const { workspace, project, name, configuration, forwardedBy } = target;
  if (!isWhole || !locateNx(join(home, workspace)).own) {
    const variables = {
      NX_WORKSPACE_ROOT: join(dir, workspace),
      NX_TASK_TARGET_PROJECT: project,
      NX_TASK_TARGET_TARGET: name,
      ...(configuration && { NX_TASK_TARGET_CONFIGURATION: configuration }),
    };
    return { ...spec, env: { ...variables, ...spec.env } };
  }
  const cache = changed !== undefined && changed.length <= MOST_CHANGED;
  const orders: TargetOrders = {
    dir,
    home,
    workspace,
    forwardedBy: forwardedBy && { project: forwardedBy.project, name: forwardedBy.name },
    cache,
    changed: cache ? changed : [],
    needsOwnRun: isCi() && usesRemoteCache(join(home, workspace)),
  };
  // The task that starts this one has folders of its own under these names.
  const folders = ['NX_CACHE_DIRECTORY', 'NX_WORKSPACE_DATA_DIRECTORY'].filter((each) => process.env[each]);
  return {
    ...spec,
    cwd: workspace,
    // The task is observed, and Nx, which reads the whole workspace, is not.
    line: `${OUTER_OBSERVER}="$${ORDERS}" ${ORDERS}= ${targetLine(project, name)} {report}`,
    env: {
      ...spec.env,
      ...Object.fromEntries(folders.map((each) => [each, process.env[each]!])),
      [TARGET_ORDERS]: JSON.stringify(orders),
    },
    envFiles: [],
    script: undefined,
  };
}

const usesRemoteCache = (workspace: string): boolean =>
  /"(nxCloud(Id|AccessToken)|tasksRunnerOptions|s3|gcs|azure)"\s*:/.test(readText(join(workspace, 'nx.json')) ?? '') ||
  Object.keys(process.env).some((name) => /^NX_(CLOUD_\w+_TOKEN|KEY|POWERPACK_LICENSE|SELF_HOSTED_\w+)$/.test(name));
