// Where uv keeps a project's environment. uv is not asked, as most of its commands sync first.
import { isAbsolute, posix } from 'node:path';
import type { MachineView } from '@oguard/common';
import { pathFrom } from '@oguard/os';
import { foldersUpFrom, matcher } from '@oguard/util';
import { pyprojectIn } from '../pyproject.ts';

const globsIn = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');

/** The root of the workspace that has the project as a member, or else the project's own folder. */
function workspaceOf(folder: string, { read }: MachineView): string {
  for (const above of foldersUpFrom(folder)) {
    const workspace = pyprojectIn(above, read).tool?.uv?.workspace;
    if (!workspace) continue;
    const isMember = matcher([...globsIn(workspace.members), ...globsIn(workspace.exclude).map((glob) => `!${glob}`)]);
    return above !== folder && globsIn(workspace.members).length > 0 && isMember(pathFrom(above, folder)) ? above : folder;
  }
  return folder;
}

/** The folders that may hold the environment. All members of a workspace share one. */
export function uvEnvironments(folder: string, view: MachineView): string[] {
  const workspace = workspaceOf(folder, view);
  const named = process.env.UV_PROJECT_ENVIRONMENT;
  const own = named ? [isAbsolute(named) ? named : posix.join(workspace, named)] : [];
  return [...own, posix.join(workspace, '.venv')];
}
