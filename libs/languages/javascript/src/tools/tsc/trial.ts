import type { Command, Trial } from '@oguard/model';
import { tryWith, type TrialPlace } from '../../trial/place.ts';

/** Has the compiler read its configs, and no source file. */
export function tryCompiler(place: TrialPlace, command: Command): Promise<Trial> {
  const builds = command.args.some((arg) => /^(-b|--build)$/.test(arg));
  return tryWith('TypeScript', place, command, [...command.args, builds ? '--dry' : '--showConfig', '--pretty', 'false']);
}
