import { posix } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import { isCode, isInside, isToolConfig } from '@oguard/util';
import { tryWith, withoutFixing, type TrialPlace } from '../../trial/place.ts';
import { fromCwd, splitArguments } from '../arguments.ts';
import { ESLINT } from './flags.ts';

/** Asks for the rules of one file that the command would lint. For that, ESLint loads the config with its plugins. */
export function tryEslint(place: TrialPlace, command: Command): Promise<Trial> {
  const { flags, positionals } = splitArguments(command.args, ESLINT);
  const folder = posix.join(command.cwd, positionals[0]?.replace(/[^/]*[*?{].*/, '') ?? '.').replace(/\/$/, '');
  const sample = [...place.tree.files.keys()].find(
    (path) => isInside(path, folder) && isCode(path) && !isToolConfig(path) && !/(^|\/)\./.test(path),
  );
  const file = fromCwd(command, sample ?? posix.join(folder, 'index.js'));
  return tryWith('ESLint', place, command, [...withoutFixing(flags), '--print-config', file]);
}
