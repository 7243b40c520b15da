import type { Command, Trial } from '@oguard/model';
import { tryListing } from '../../trial/listing.ts';
import type { TrialPlace } from '../../trial/place.ts';
import { playwrightLayout } from './layout.ts';

/** To answer, Playwright loads its config. It starts neither a browser nor the web server. */
export const tryPlaywright = (place: TrialPlace, command: Command): Promise<Trial> =>
  tryListing('Playwright', place, playwrightLayout(place, command));
