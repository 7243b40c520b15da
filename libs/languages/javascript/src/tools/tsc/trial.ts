import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import { findInstalled } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { trialAfter, tryWith, type TrialPlace } from '../../trial/place.ts';
import { flagList, splitArguments, type Grammar } from '../arguments.ts';

const GRAMMAR: Grammar = { valued: flagList('-p --project'), dropped: /^$/ };

/** Has the compiler read its configs. It checks no type. */
export async function tryCompiler(place: TrialPlace, command: Command): Promise<Trial> {
  const { args, launcher } = command;
  const cwd = join(place.dir, command.cwd);
  const { positionals, valuesOf } = splitArguments(args, GRAMMAR);
  const builds = args.some((arg) => /^(-b|--build)$/.test(arg));
  const named = builds ? positionals.filter((path) => existsSync(join(cwd, path))) : valuesOf(/^(-p|--project)$/);
  const isKnown = named.length > 0 || (positionals.length === 0 && existsSync(join(cwd, 'tsconfig.json')));
  // The API reads the configs alone, with those that they refer to. TypeScript 7 has only the program.
  const hasApi = launcher.at(-1) !== 'tsgo' && existsSync(join(findInstalled(cwd, 'typescript') ?? cwd, 'lib/typescript.js'));
  if (!isKnown || !hasApi || command.untested) return tryProgram(place, command, builds);
  return trialAfter('TypeScript', await place.run(`node {assets}/tsc-config.mjs ${shellJoin(named.length > 0 ? named : ['.'])}`));
}

/** `--showConfig` would pass over most mistakes. Listing the files finds syntax errors in them too, which are for a check to report. */
async function tryProgram(place: TrialPlace, command: Command, builds: boolean): Promise<Trial> {
  const args = [...command.args, builds ? '--dry' : '--listFilesOnly', '--pretty', 'false'];
  const trial = await tryWith('TypeScript', place, command, args);
  if (trial.outcome !== 'fails' || !/error TS\d/.test(trial.output)) return trial;
  const ofConfig = /^(.*\.json\(\d+,\d+\): )?error TS\d.*/m.exec(trial.output)?.[0];
  return ofConfig === undefined ? { outcome: 'starts' } : { ...trial, output: ofConfig };
}
