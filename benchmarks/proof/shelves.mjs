// Where the repositories are, and the results that are kept beside them so that a run can be continued.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { home } from '../measuring.mjs';

export const HOME = join(home, 'proof');

/** Gives the kept result if `usable` accepts it. Otherwise it measures, and keeps that. */
export async function kept(shelf, key, measure, usable = () => true) {
  const path = join(HOME, 'results', shelf, `${key}.json`);
  const old = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
  if (old && usable(old)) return old;
  const result = await measure();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.part`, JSON.stringify(result));
  renameSync(`${path}.part`, path);
  return result;
}
