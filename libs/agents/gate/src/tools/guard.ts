import { Options } from '@oguard/shell';
import { lossOfHooks } from '../disk/hook-files.ts';
import { topOf } from '../disk/work.ts';
import type { Family } from './tool.ts';

export const GUARD: Family = {
  oguard: (call, context) => {
    const options = new Options(call.args, '--format');
    const [command, named] = options.operands;
    if (command !== 'uninstall' || options.has('-h --help') || call.elsewhere) return undefined;
    const isHere = context.holes.fill(call.cwd).some((folder) => topOf(folder) === context.landmarks.root);
    const file = context.hookFiles.find(
      ({ host, ofUser }) =>
        (host === named || options.has('--all')) && (ofUser ? options.has('--user') : isHere && !options.has('--user')),
    );
    return lossOfHooks(file, context);
  },
};
