import type { Command } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { asWritten } from '../../checks/lint/shared.ts';
import { ownReport } from '../../checks/tests/report.ts';
import { fromCwd, splitArguments } from '../arguments.ts';
import type { JavaScriptTool } from '../driver.ts';
import { BUN_TEST } from './flags.ts';

/** Without `./`, Bun would run every file whose path holds the text. */
const asPath = (path: string): string => (/^\.\.?\//.test(path) ? path : `./${path}`);

function words(command: Command, files: string[]): string[] {
  const { flags, positionals } = splitArguments(command.args, BUN_TEST);
  return [
    ...command.launcher,
    ...flags,
    ...(files.length > 0 ? files.map((file) => asPath(fromCwd(command, file))) : positionals),
  ];
}

export const bunTestProvider: JavaScriptTool = {
  line(command, files) {
    const own = files.length > 0 ? shellJoin(words(command, files)) : asWritten(command, words(command, []));
    return `node {assets}/bun-test-driver.mjs {report} {scratch} ${own}`;
  },
  plainWords: (command, files) => (files.length > 0 ? words(command, files) : undefined),
  read: ownReport,
};
