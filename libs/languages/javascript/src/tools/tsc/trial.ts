import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import { findInstalled } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { trialAfter, tryWith, type TrialPlace } from '../../trial/place.ts';
import { flagList, splitArguments, type Grammar } from '../arguments.ts';

const GRAMMAR: Grammar = { valued: flagList('-p --project'), dropped: /^$/ };

/** Has the compiler read its configs, and no source file. */
export async function tryCompiler(place: TrialPlace, command: Command): Promise<Trial> {
  const { args, launcher } = command;
  const cwd = join(place.dir, command.cwd);
  const { positionals, valuesOf } = splitArguments(args, GRAMMAR);
  const builds = args.some((arg) => /^(-b|--build)$/.test(arg));
  const named = builds ? positionals.filter((path) => existsSync(join(cwd, path))) : valuesOf(/^(-p|--project)$/);
  const isKnown = named.length > 0 || (positionals.length === 0 && existsSync(join(cwd, 'tsconfig.json')));
  // The program passes over a syntax error in a config, and the configs that one refers to. TypeScript 7 has only the program.
  const hasApi = launcher.at(-1) !== 'tsgo' && existsSync(join(findInstalled(cwd, 'typescript') ?? cwd, 'lib/typescript.js'));
  if (!isKnown || !hasApi || command.untested)
    return tryWith('TypeScript', place, command, [...args, builds ? '--dry' : '--showConfig', '--pretty', 'false']);
  return trialAfter('TypeScript', await place.run(`node {assets}/tsc-config.mjs ${shellJoin(named.length > 0 ? named : ['.'])}`));
}
