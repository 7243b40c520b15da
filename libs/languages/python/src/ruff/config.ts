// The little of ruff's config that the guard has to know. Ruff itself applies the rules, the excludes and the nested configs.
import { posix } from 'node:path';
import { readToml } from '@oguard/common';
import { foldersUpFrom } from '@oguard/util';
import type { Read } from '../pyproject.ts';
import { CONFIG_NAMES, type RuffCall } from './call.ts';

type Table = Record<string, unknown>;

const MOST_EXTENDS = 10;

function tableIn(path: string, read: Read): Table | undefined {
  const text = read(path);
  if (text === undefined) return undefined;
  if (!path.endsWith('pyproject.toml')) return readToml<Table>(text);
  // One that does not parse is left for ruff to report.
  return readToml<{ tool: { ruff?: Table } }>(text).tool?.ruff ?? (/^\[tool\.ruff\b/m.test(text) ? {} : undefined);
}

export const configIn = (folder: string, read: Read): string | undefined =>
  CONFIG_NAMES.map((name) => posix.join(folder, name)).find((path) => tableIn(path, read));

/** The config that a call starts from, then those that it extends. */
export function configsOf({ cwd, flags }: Pick<RuffCall, 'cwd' | 'flags'>, read: Read): { path: string; table: Table }[] {
  if (flags.includes('--isolated')) return [];
  const named = flags.map((flag) => /^--config=([^=]*\.toml)$/.exec(flag)?.[1]).findLast(Boolean);
  const nearest = (): string | undefined => foldersUpFrom(cwd).flatMap((folder) => configIn(folder, read) ?? [])[0];
  const found: ReturnType<typeof configsOf> = [];
  for (let path = named ? posix.join(cwd, named) : nearest(); path !== undefined && found.length < MOST_EXTENDS;) {
    const table: Table = tableIn(path, read) ?? {};
    found.push({ path, table });
    path = typeof table.extend === 'string' ? posix.join(posix.dirname(path), table.extend) : undefined;
  }
  return found;
}

/** Which problems the call would let pass, as its config has it edit the files. */
export function fixedBy(call: RuffCall, read: Read): 'none' | 'safe' | 'fixable' | 'all' {
  const tables = call.failsOnFix ? [] : configsOf(call, read).map(({ table }) => table);
  const isOn = (key: string): boolean => tables.find((table) => key in table)?.[key] === true;
  if (isOn('fix-only')) return 'all';
  if (!isOn('fix')) return 'none';
  const unsafe = call.flags.includes('--unsafe-fixes') || (isOn('unsafe-fixes') && !call.flags.includes('--no-unsafe-fixes'));
  return unsafe ? 'fixable' : 'safe';
}
