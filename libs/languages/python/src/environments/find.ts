// Which interpreter a unit runs with. It only looks: nothing is created, synced or installed.
import { homedir } from 'node:os';
import { isAbsolute, posix } from 'node:path';
import type { MachineView } from '@oguard/common';
import { pathFrom, pathWithin } from '@oguard/os';
import { foldersUpFrom, shellQuote } from '@oguard/util';
import { pyprojectIn } from '../pyproject.ts';
import { isPoetrys, poetryEnvironments } from './poetry.ts';
import { uvEnvironments } from './uv.ts';

const INTERPRETER = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';

async function managedIn(folder: string, view: MachineView): Promise<string[]> {
  if (view.read(posix.join(folder, 'pyproject.toml')) === undefined) return [];
  const manifest = pyprojectIn(folder, view.read);
  // A project that moved to uv may keep Poetry as its build backend.
  const isLockedByUv =
    view.files.includes(posix.join(folder, 'uv.lock')) && !view.files.includes(posix.join(folder, 'poetry.lock'));
  return !isLockedByUv && isPoetrys(folder, manifest, view)
    ? poetryEnvironments(folder, manifest, view)
    : uvEnvironments(folder, view);
}

/** That of the nearest folder with an environment. The path is from the repository's root, or absolute if it lies outside. */
export async function findInterpreter(root: string, view: MachineView): Promise<string | undefined> {
  for (const folder of foldersUpFrom(root)) {
    const candidates = [...(await managedIn(folder, view)), posix.join(folder, '.venv'), posix.join(folder, 'venv')];
    const found = candidates.map((each) => posix.join(each.replaceAll('\\', '/'), INTERPRETER)).find(view.has);
    if (found) return isAbsolute(found) ? (pathWithin(view.home, found) ?? found) : found;
  }
  return undefined;
}

/** A program of an environment as a word of shell text that is run in `cwd`. It does not name the user. */
export function programFrom(cwd: string, path: string): string {
  if (!isAbsolute(path)) return shellQuote(path.startsWith('../') ? posix.join(pathFrom(cwd, '.'), path) : pathFrom(cwd, path));
  const inHome = homedir() === '/' ? undefined : pathWithin(homedir(), path);
  return inHome === undefined ? shellQuote(path) : `"$HOME"/${shellQuote(inHome)}`;
}
