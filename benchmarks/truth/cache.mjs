// Where the projects are, and the results that are kept beside them.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { home } from '../measuring.mjs';

export const HOME = join(home, 'truth');

export const digest = (...values) => createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 16);

export function recall(shelf, key) {
  const path = join(HOME, shelf, `${key}.json`);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

export function remember(shelf, key, value) {
  const path = join(HOME, shelf, `${key}.json`);
  mkdirSync(join(HOME, shelf), { recursive: true });
  writeFileSync(`${path}.part`, JSON.stringify(value));
  renameSync(`${path}.part`, path);
  return value;
}
