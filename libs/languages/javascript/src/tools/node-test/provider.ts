import type { Command } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { ownReport } from '../../checks/tests/report.ts';
import { fromCwd, splitArguments } from '../arguments.ts';
import type { JavaScriptTool } from '../driver.ts';
import { NODE_TEST } from './flags.ts';

const words = (command: Command): string[] => [...command.launcher, ...splitArguments(command.args, NODE_TEST).flags];

export const nodeTestTrialLine = (command: Command): string => `node {assets}/node-test-trials.mjs ${shellJoin(words(command))}`;

export const nodeTestProvider: JavaScriptTool = {
  line(command, files) {
    // The shell expands these, as it would have in the script.
    const paths =
      files.length > 0
        ? shellJoin(files.map((file) => fromCwd(command, file)))
        : `- ${splitArguments(command.args, NODE_TEST).positionals.join(' ')}`;
    return `node {assets}/node-test-driver.cjs {report} ${paths} -- ${shellJoin(words(command))}`;
  },
  plainWords(command, files) {
    const paths = files.map((file) => fromCwd(command, file));
    // Some versions of Node take such a name for a glob or a flag, and every version runs a test file that is given as the program.
    const isDirect = paths.length === 1 && /^\.\/-|[*?[{]|[@+!]\(/.test(paths[0]!);
    return paths.length > 0 ? [...words(command).filter((word) => !isDirect || word !== '--test'), ...paths] : undefined;
  },
  read: ownReport,
};
