// The ways in which a build of another language can stop running tests.
import type { ReadBaseline } from '@oguard/common';
import type { Command } from '@oguard/model';
import { languageNamed, LANGUAGES } from './table.ts';

/** The settings in a build file that leave tests out. A plugin's unit may have any language's build file. */
export const testFiltersIn = (text: string): string[] =>
  Object.values(LANGUAGES).flatMap(({ tests: { filters } }) => (filters && text.match(filters)) ?? []);

/** The settings of a test command that now turn off tests which the baseline had. */
export function testsSwitchedOff({ provided: was }: Command, { provided: is }: Command, read: ReadBaseline): string[] {
  if (!was || !is || was.language !== is.language) return [];
  return languageNamed(was.language)?.tests.switchedOff?.(was.check, is.check, read) ?? [];
}
