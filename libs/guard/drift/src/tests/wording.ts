// How findings name tests.
import type { TestOutline } from '@oguard/model';
import { listed } from '@oguard/util';
import { titleOf } from './outline.ts';

export function quotedTitles(tests: TestOutline[]): string {
  const titles = tests.map((test) => `"${titleOf(test)}"`);
  return listed(titles, 6);
}

/** The start of a sentence about some tests. */
export const testsAre = (tests: TestOutline[]): string =>
  tests.length === 1 ? `The test "${titleOf(tests[0]!)}" is` : `${tests.length} tests are`;
