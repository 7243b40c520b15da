// Where all test files run in one process, some of them set things up for the rest.
import { join } from 'node:path';
import type { Command } from '@oguard/model';
import { buildId, readText } from '@oguard/os';
import type { Memos } from '@oguard/store';
import { loadEffectsOf, type LoadEffects } from '../../syntax/tests/shared-state.ts';
import type { Place } from './layout.ts';

/** The test files to load in every run, whichever are chosen. Of those that make the same setting, one is enough. */
export function setupTestsAmong(tests: string[], { dir, tree, memos }: Place & { memos: Memos }, { id }: Command): string[] {
  const known = (memos.get('load effects', id, buildId()) ?? {}) as Record<string, LoadEffects>;
  const files = tests.map((path) => {
    const blob = tree.files.get(path)!;
    return { path, blob, effects: known[blob] ?? loadEffectsOf(path, readText(join(dir, path)) ?? '') };
  });
  if (files.some(({ blob }) => !known[blob]))
    memos.put('load effects', id, buildId(), Object.fromEntries(files.map(({ blob, effects }) => [blob, effects])));

  const chosen = files.filter(({ effects }) => effects.servesAll);
  const declaring = files.filter(({ effects }) => effects.declaresTests);
  const isMade = (setting: string): boolean =>
    chosen.some(({ effects }) => effects.settings.includes(setting)) ||
    declaring.every(({ effects }) => effects.settings.includes(setting));
  for (const file of declaring) if (!file.effects.settings.every(isMade)) chosen.push(file);
  return files.filter((file) => chosen.includes(file)).map(({ path }) => path);
}
