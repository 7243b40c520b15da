import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { shownLine } from '@oguard/common';
import type { RepositoryModel } from '@oguard/model';
import { findInstalled, readText } from '@oguard/os';
import type { Repository } from '@oguard/store';
import { POLICY_PATH } from '@oguard/util';
import { discover } from './discover.ts';
import { PLUGIN_NOT_INSTALLED, setUp } from './set-up.ts';

interface ProjectSummary {
  name: string;
  root: string;
  commands: { id: string; kind: string; tool: string; command: string; from: string }[];
  /** The scripts that the guard does not run. */
  refused: { kind: string; name: string; reason: string }[];
}

export interface Initialised {
  package_manager: RepositoryModel['packageManager'];
  nx: boolean;
  projects: ProjectSummary[];
  written: string[];
  notes: string[];
}

/** Writes a policy file and registers the Nx plugin where that is not done, and lists what was discovered. */
export async function initRepository(repository: Repository): Promise<Initialised> {
  const { root } = repository;
  const model = await discover(repository);
  const workspaces = model.projects
    .filter((project) => project.root === '.' || project.holdsMembers)
    .map((project) => project.root);
  const written = workspaces.flatMap((workspace) => setUpWorkspace(root, workspace));
  const lacksPlugin = workspaces.some(
    (workspace) => existsSync(join(root, workspace, 'nx.json')) && !findInstalled(join(root, workspace), 'oguard'),
  );
  return {
    package_manager: model.packageManager,
    nx: model.usesNx,
    projects: model.projects.map(projectSummary),
    written,
    notes: [...model.doubts, ...(lacksPlugin ? [PLUGIN_NOT_INSTALLED] : [])],
  };
}

function setUpWorkspace(root: string, workspace: string): string[] {
  // The policy is at the repository's root, wherever a workspace is.
  const placed = (path: string): string => (path === POLICY_PATH ? path : posix.join(workspace, path));
  return setUp({
    read: (path) => readText(join(root, placed(path))),
    write(path, content) {
      mkdirSync(dirname(join(root, placed(path))), { recursive: true });
      writeFileSync(join(root, placed(path)), content);
    },
  }).map(placed);
}

const projectSummary = ({
  name,
  root,
  commands,
  refused,
  otherSuites = [],
}: RepositoryModel['projects'][number]): ProjectSummary => ({
  name,
  root,
  commands: commands.map(({ id, kind, tool, line, origin }) => ({ id, kind, tool, command: shownLine({ line }), from: origin })),
  refused: [
    ...refused,
    ...otherSuites.map((suite) => ({
      kind: 'test',
      name: suite.name,
      reason: 'nothing names it, and it may touch real services',
    })),
  ],
});
