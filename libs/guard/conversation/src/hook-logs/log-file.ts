// Plain files of JSON lines, for what must be noted without the database.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, readText } from '@oguard/os';
import { Lock } from '@oguard/store';

const LARGEST = 200_000;

const isFull = (path: string): boolean => (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST;

export function append(stateDir: string, name: string, record: object): void {
  const path = join(stateDir, name);
  if (isFull(path)) rotate(stateDir, path);
  appendFileSync(path, `${JSON.stringify(record)}\n`);
}

/** Under a lock: if two processes both moved the file, the second would replace the old lines with a few new ones. */
function rotate(stateDir: string, path: string): void {
  let lock: Lock | undefined;
  try {
    lock = Lock.take(stateDir, 'logs');
    if (lock && isFull(path)) renameSync(path, `${path}.old`);
  } catch {
    // SQLite may be the very fault that is to be logged.
  }
  lock?.release();
}

/** Oldest first. With `holding`, only the lines that hold that text are parsed. */
export const recordsIn = <T>(stateDir: string, name: string, holding = ''): T[] =>
  [`${name}.old`, name]
    .flatMap((file) => (readText(join(stateDir, file)) ?? '').split('\n'))
    .flatMap((line) => (line.includes(holding) ? ((parseJson(line) as T | undefined) ?? []) : []));
