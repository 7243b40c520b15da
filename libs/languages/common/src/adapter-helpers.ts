import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Execution } from '@oguard/model';
import { baseName, clip, folderOf, isFixture, isTestSide, unique } from '@oguard/util';
import { parse } from 'smol-toml';

/** The folders that hold a manifest, leaving out those of test data. */
export const foldersWith = (files: string[], name: RegExp): string[] =>
  unique(
    files
      .filter((path) => name.test(baseName(path)) && !isFixture(path) && !isTestSide(`${folderOf(folderOf(path))}/x`))
      .map(folderOf),
  ).toSorted();

/** A manifest that does not parse is left for its tool to report. */
export function readToml<T>(text: string | undefined): Partial<T> {
  try {
    return parse(text ?? '') as Partial<T>;
  } catch {
    return {};
  }
}

export const outputOf = ({ stdout, stderr }: Execution): string => `${stdout}\n${stderr}`;

export const lastWords = (run: Execution): string => clip(outputOf(run).trim().slice(-2000), 2000);

/** When files last changed, by `ctime`, which a move or a copy cannot set back. Folders count, so a deletion does. */
export function changeTimes(path: string, skipped = /^(\.git|\.oguard|node_modules)$/): { changed: number; modified: number }[] {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats) return [];
  const inner = stats.isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
  return [
    { changed: stats.ctimeMs, modified: stats.mtimeMs },
    ...inner.flatMap((entry) =>
      skipped.test(entry.name) || entry.isSymbolicLink() ? [] : changeTimes(join(path, entry.name), skipped),
    ),
  ];
}
