import type { Command, Trial } from '@oguard/model';
import { messageOf } from '@oguard/util';
import { tryListing } from '../../trial/listing.ts';
import { trialAfter, type TrialPlace } from '../../trial/place.ts';
import { bunTestLayout } from './layout.ts';

/** A run of the tests would load their preloads, which may set up a database. So Bun only has to start. */
export async function tryBunTest(place: TrialPlace, command: Command): Promise<Trial> {
  try {
    const layout = Promise.resolve(bunTestLayout(place, command));
    return await tryListing('Bun', place, layout, async () => trialAfter('Bun', await place.run('bun --version')));
  } catch (error) {
    return { outcome: 'fails', tool: 'Bun', output: messageOf(error) };
  }
}
