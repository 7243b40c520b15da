import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import { isCode } from '@oguard/util';
import { tryListing } from '../../trial/listing.ts';
import { tryWith, type TrialPlace } from '../../trial/place.ts';
import { splitArguments } from '../arguments.ts';
import { NODE_TEST } from './flags.ts';
import { nodeTestLayout } from './layout.ts';

const PRELOADS = /^(-r|--(require|import|(experimental-)?loader|test-global-setup))$/;
/** Flags that would run tests, or wait for a debugger. */
const DOES_MORE = /^--(test|inspect.*)$/;

/** Starts Node with the script's flags and an empty program. The repository's own preloads may set up a database, so they are only looked for. */
export function tryNodeTest(place: TrialPlace, command: Command): Promise<Trial> {
  const { flags, valuesOf } = splitArguments(command.args, {
    ...NODE_TEST,
    dropped: new RegExp([NODE_TEST.dropped, PRELOADS, DOES_MORE].map(({ source }) => source).join('|')),
  });
  const packages = ['--require', '--import', '--loader'].flatMap((flag) =>
    valuesOf(new RegExp(flag === '--require' ? '^(-r|--require)$' : `^--(experimental-)?${flag.slice(2)}$`))
      .filter((name) => /^(?!file:|data:)[\w@]/.test(name))
      .flatMap((name) => [flag, name]),
  );
  const gone = valuesOf(PRELOADS).find(
    (path) => path.startsWith('.') && isCode(path) && !existsSync(join(place.dir, command.cwd, path)),
  );
  const start = async (): Promise<Trial> =>
    gone
      ? { outcome: 'fails', tool: 'Node', output: `Cannot find the preloaded module ${gone}` }
      : tryWith('Node', place, command, [...flags, ...packages, '-e', '0']);
  return tryListing('Node', place, nodeTestLayout(place, command), start);
}
