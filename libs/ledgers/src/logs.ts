// Plain files of JSON lines, for what must be noted without the database.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, readText } from '@oguard/system';

const LARGEST = 200_000;

export function append(stateDir: string, name: string, record: object): void {
  const path = join(stateDir, name);
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST) renameSync(path, `${path}.old`);
  appendFileSync(path, `${JSON.stringify(record)}\n`);
}

/** Oldest first. With `holding`, only the lines that hold that text are parsed. */
export const recordsIn = <T>(stateDir: string, name: string, holding = ''): T[] =>
  [`${name}.old`, name]
    .flatMap((file) => (readText(join(stateDir, file)) ?? '').split('\n'))
    .flatMap((line) => (line.includes(holding) ? ((parseJson(line) as T | undefined) ?? []) : []));
