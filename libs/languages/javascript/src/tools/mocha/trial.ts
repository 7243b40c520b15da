import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import type { Layout } from '../../checks/tests/layout.ts';
import { tryListing } from '../../trial/listing.ts';
import { tryWith, type TrialPlace } from '../../trial/place.ts';
import { mochaLayout } from './layout.ts';

/** Has Mocha read its config. The repository's own setup files may set up a database, so they are only looked for. */
export function tryMocha(place: TrialPlace, command: Command): Promise<Trial> {
  if (command.untested) return tryWith('Mocha', place, command, ['--version']);
  const lookForSetup = ({ setup }: Layout): Promise<Trial | undefined> => {
    // A step before the runner may make it.
    const gone = command.needs.length === 0 && setup.flatMap(({ files }) => files).find((path) => !existsSync(path));
    return Promise.resolve(
      gone ? { outcome: 'fails', tool: 'Mocha', output: `Cannot find the setup file ${relative(place.dir, gone)}` } : undefined,
    );
  };
  return tryListing('Mocha', place, mochaLayout(place, command), lookForSetup);
}
