// The results that are kept, so that a run can be continued and the table printed from many runs.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI } from '../../tools/scratch.mjs';
import { home } from '../measuring.mjs';
import { guardAt } from '../truth/verdicts.mjs';

export const HOME = join(home, 'speed');
export const BUILD = guardAt(CLI).build.slice(0, 12);
/** Stands for the build of a result that no build of the guard can change. */
export const ANY_BUILD = 'any';

const pathOf = (shelf, key, build) => join(HOME, 'results', build, shelf, `${key}.json`);

export function recall(shelf, key, build = BUILD) {
  const path = pathOf(shelf, key, build);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

export function remember(shelf, key, result, build = BUILD) {
  const path = pathOf(shelf, key, build);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.part`, JSON.stringify(result));
  renameSync(`${path}.part`, path);
  return result;
}

export const kept = async (shelf, key, measure, build = BUILD) =>
  recall(shelf, key, build) ?? remember(shelf, key, await measure(), build);
