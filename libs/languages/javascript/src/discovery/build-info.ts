import { join, posix } from 'node:path';
import { buildsReferences } from '@oguard/common';
import type { Command } from '@oguard/model';
import { readText } from '@oguard/os';
import { parseJsonc } from '@oguard/util';

const BUILD_FLAG = /^(-b|--build)$/;

/**
 * `tsc -b` calls a project up to date by the times of the files that its config lists, and so misses an edit in one that is
 * only imported. It is forced, unless that would also build other folders, whose outputs other checks may be reading.
 */
export function withoutStaleBuildInfo(dir: string, command: Command): Command {
  if (command.kind !== 'typecheck' || !buildsReferences(command) || /\s(-f|--force)\b/.test(command.line)) return command;
  // Nx runs such a target as it is written.
  if (command.nx?.isWhole) return command;
  const words = [...command.launcher, ...command.args];
  const named = words
    .slice(words.findIndex((word) => BUILD_FLAG.test(word)) + 1)
    .filter((word) => !/^(-|true$|false$)/.test(word));
  if (!staysInFolder(join(dir, command.cwd), named.length > 0 ? named : ['.'])) return command;
  return {
    ...command,
    line: command.line.replace(/tsc (-b|--build)\b/, '$& --force'),
    args: command.args.flatMap((word) => (BUILD_FLAG.test(word) ? [word, '--force'] : word)),
  };
}

/** Whether the configs, and all that they refer to, lie in the folder itself. */
function staysInFolder(folder: string, configs: string[]): boolean {
  const fileOf = (path: string): string => posix.join(path, path.endsWith('.json') ? '' : 'tsconfig.json');
  const files = new Set(configs.map(fileOf));
  for (const file of files) {
    if (file.includes('/')) return false;
    const config = parseJsonc(file, readText(join(folder, file)) ?? '') as { references?: unknown } | undefined;
    const references = Array.isArray(config?.references) ? (config.references as ({ path?: unknown } | null)[]) : [];
    for (const reference of references) files.add(fileOf(String(reference?.path)));
  }
  return true;
}
