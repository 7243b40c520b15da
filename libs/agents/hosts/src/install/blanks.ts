// Settings cannot show whether an empty `"hooks": {}` was there before the guard, so that is noted apart from them.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathWithin, readJson } from '@oguard/os';
import { save } from './disk.ts';
import type { Blanks } from './hook-entries.ts';
import type { Place } from './place.ts';

function noteFor(path: string, { project }: Place): { file: string; all: Record<string, Blanks> } {
  const inProject = project?.worktrees.some((root) => pathWithin(root, path) !== undefined);
  const file = join(project && inProject ? project.gitDir : dirname(path), 'oguard-install.json');
  return { file, all: { ...(readJson(file) as Record<string, Blanks> | undefined) } };
}

export const recallBlanks = (path: string, place: Place): Blanks => noteFor(path, place).all[path] ?? {};

export function noteBlanks(path: string, blanks: Blanks, place: Place): void {
  const { file, all } = noteFor(path, place);
  if (Object.keys(blanks).length > 0) all[path] = blanks;
  else delete all[path];
  if (Object.keys(all).length > 0) save(file, `${JSON.stringify(all)}\n`);
  else rmSync(file, { force: true });
}
