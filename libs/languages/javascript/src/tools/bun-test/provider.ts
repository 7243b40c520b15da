import type { Command } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { asWritten } from '../../checks/lint/shared.ts';
import { ownReport } from '../../checks/tests/report.ts';
import { fromCwd, splitArguments } from '../arguments.ts';
import type { JavaScriptTool } from '../driver.ts';
import { BUN_TEST, isPath } from './flags.ts';

/** Undefined where the script's own filters are to choose the files. */
function filtersFor(command: Command, files: string[]): string[] | undefined {
  if (files.length === 0 || command.withWholeSuite) return undefined;
  return files.map((file) => fromCwd(command, file)).map((path) => (isPath(path) ? path : `./${path}`));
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
