import type { Command } from '@oguard/model';
import { shellJoin, unique } from '@oguard/util';
import { asWritten } from '../../checks/lint/shared.ts';
import { ownReport } from '../../checks/tests/report.ts';
import { fromCwd, splitArguments } from '../arguments.ts';
import type { JavaScriptTool } from '../driver.ts';
import { BUN_TEST, isPath } from './flags.ts';

/** Undefined where the script's own filters are to choose the files. */
function filtersFor(command: Command, files: string[]): string[] | undefined {
  const { args, runsWith } = command;
  if (files.length === 0 || runsWith === 'all') return undefined;
  const paths = unique([...(runsWith ?? []), ...files]).map((file) => fromCwd(command, file));
  if (!runsWith) return paths.map((path) => (isPath(path) ? path : `./${path}`));
  // Paths run in the order given, and other filters keep the order of Bun's own search. Files that run together need the script's.
  return splitArguments(args, BUN_TEST).positionals.some(isPath) || paths.some(isPath) ? undefined : paths;
}

function words(command: Command, filters: string[] | undefined): string[] {
  const { flags, positionals } = splitArguments(command.args, BUN_TEST);
  return [...command.launcher, ...flags, ...(filters ?? positionals)];
}

export const bunTestProvider: JavaScriptTool = {
  line(command, files) {
    const filters = filtersFor(command, files);
    const own = filters ? shellJoin(words(command, filters)) : asWritten(command, words(command, undefined));
    return `node {assets}/bun-test-driver.mjs {report} {scratch} ${own}`;
  },
  plainWords(command, files) {
    const filters = filtersFor(command, files);
    return filters && words(command, filters);
  },
  read: ownReport,
};
