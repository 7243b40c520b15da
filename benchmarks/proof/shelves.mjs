// Where the repositories are, and the results that are kept beside them so that a run can be continued.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { home } from '../measuring.mjs';

export const HOME = join(home, 'proof');

const pathOf = (shelf, key, folder = home) => join(folder, 'proof/results', shelf, `${key}.json`);

/** Undefined if none is kept. `folder` is the `BENCH_DIR` of another run. */
export function readKept(shelf, key, folder) {
  const path = pathOf(shelf, key, folder);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** Gives the kept result if `usable` accepts it. Otherwise it measures, and keeps that. */
export async function kept(shelf, key, measure, usable = () => true) {
  const path = pathOf(shelf, key);
  const old = readKept(shelf, key);
  if (old && usable(old)) return old;
  const result = await measure();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.part`, JSON.stringify(result));
  renameSync(`${path}.part`, path);
  return result;
}
