// Finds what a change adds and leaves lying about.
import type { Observation } from '@oguard/model';
import type { Diff } from '../diff.ts';
import type { Surroundings } from '../production.ts';
import { copiedFunctions, nearCopies } from './copies.ts';
import { strayFiles } from './strays.ts';
import { unwiredCode } from './unwired.ts';

/** A file is reported in one way only. */
export function unusedAdditions(diff: Diff, surroundings: Surroundings): Observation[] {
  const found: Observation[] = [];
  for (const find of [strayFiles, nearCopies, unwiredCode, copiedFunctions]) {
    const reported = new Set(found.map(({ file }) => file));
    found.push(...find(diff, surroundings).filter(({ file }) => !reported.has(file)));
  }
  return found;
}
