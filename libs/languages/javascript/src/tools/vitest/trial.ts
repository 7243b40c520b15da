import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import { findInstalled, usesPlugAndPlay } from '@oguard/os';
import { isCode, shellJoin } from '@oguard/util';
import type { Layout } from '../../checks/tests/layout.ts';
import { tryListing } from '../../trial/listing.ts';
import { trialAfter, tryWith, type TrialPlace } from '../../trial/place.ts';
import { vitestLayout } from './layout.ts';

const ENVIRONMENTS = ['jsdom', 'happy-dom'];

export function tryVitest(place: TrialPlace, command: Command): Promise<Trial> {
  // Only Vitest's own code can list its tests, and that differs between major versions.
  if (command.untested) return tryWith('Vitest', place, command, ['--version']);
  return tryListing('Vitest', place, vitestLayout(place, command), (layout) => tryWhatTestsLoad(place, command, layout));
}

/** Vitest looks for the environment and the setup files only once a test starts. */
async function tryWhatTestsLoad({ dir, run }: TrialPlace, { cwd }: Command, { setup }: Layout): Promise<Trial | undefined> {
  const loaded = setup.filter(({ tests }) => tests?.length !== 0).flatMap(({ files }) => files);
  const gone = loaded.find((path) => isAbsolute(path) && isCode(path) && !sourcesOf(path).some((each) => existsSync(each)));
  if (gone) return { outcome: 'fails', tool: 'Vitest', output: `Cannot find the setup file ${gone}` };
  for (const name of ENVIRONMENTS.filter((each) => loaded.includes(each))) {
    if (!findInstalled(`${dir}/${cwd}`, name)) {
      // One of several projects, or Vitest itself, may have it for its own.
      if (setup.length > 1 || usesPlugAndPlay(dir) || isBesideVitest(`${dir}/${cwd}`, name)) continue;
      return { outcome: 'missing', names: [name] };
    }
    const trial = trialAfter(name, await run(shellJoin(['node', '--input-type=module', '-e', `await import('${name}')`])));
    if (trial.outcome !== 'starts') return trial;
  }
  return undefined;
}

/** Vite takes `setup.js` for `setup.ts` too. */
const sourcesOf = (path: string): string[] => [path, path.replace(/js(x?)$/, 'ts$1')];

function isBesideVitest(folder: string, name: string): boolean {
  const vitest = findInstalled(folder, 'vitest');
  return vitest !== undefined && findInstalled(realpathSync(vitest), name) !== undefined;
}
