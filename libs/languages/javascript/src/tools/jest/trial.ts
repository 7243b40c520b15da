import type { Command, Trial } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { tryListing } from '../../trial/listing.ts';
import { trialAfter, type TrialPlace } from '../../trial/place.ts';
import { jestLayout } from './layout.ts';
import { jestWords } from './provider.ts';

/** To answer, Jest finds the preset, the transforms, the environment and the setup files. */
export async function tryJest(place: TrialPlace, command: Command): Promise<Trial> {
  // The shape of its answer is known only for the tested versions.
  if (command.untested) return trialAfter('Jest', await place.run(`${shellJoin(jestWords(command, []))} --showConfig`));
  return tryListing('Jest', place, jestLayout(place, command));
}
