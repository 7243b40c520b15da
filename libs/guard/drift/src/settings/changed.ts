// Pairs the old and new settings of changed config files, and words a loosening.
import type { Observation } from '@oguard/model';
import { folderOf, groupBy, isCode, isFixture, isInside, listed } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { readSettings, type Setting } from './values.ts';

/** The settings of one folder's changed config files, pooled so that moving them to another file or format changes nothing. */
export interface ChangedSettings {
  folder: string;
  /** Where a finding about something that is gone belongs. */
  place: { file: string; line: number };
  before: Setting[];
  after: Setting[];
  /** The text of the files as they are now. */
  text: string;
}

export async function changedSettings(diff: Diff, isConfig: (path: string) => boolean): Promise<ChangedSettings[]> {
  const changes = diff.work.filter(
    (change) => (isConfig(change.path) || isConfig(oldPathOf(change))) && !isFixture(change.path) && !change.cosmetic,
  );
  const groups: ChangedSettings[] = [];
  for (const [folder, group] of groupBy(changes, ({ path }) => folderOf(path))) {
    // A new project has no old standard to fall below, and one that is gone has nothing left to check.
    if (oldCodeIn(diff, folder).length === 0) continue;
    const read = async (path: string, text: string | undefined): Promise<Setting[] | undefined> =>
      text === undefined || !isConfig(path) ? [] : readSettings(path, text);
    const before = await Promise.all(group.map((change) => read(oldPathOf(change), diff.before(oldPathOf(change)))));
    const after = await Promise.all(group.map(({ path }) => read(path, diff.now(path))));
    // The tool itself reports a file that it cannot read.
    if ([...before, ...after].includes(undefined)) continue;
    const { path: file, line } = group.find(({ status }) => status !== 'deleted') ?? group[0];
    groups.push({
      folder,
      place: { file, line },
      before: before.flat() as Setting[],
      after: after.flat() as Setting[],
      text: group.map(({ path }) => diff.now(path)).join('\n'),
    });
  }
  return groups;
}

/** Code under a folder that the baseline has too. */
export const oldCodeIn = (diff: Diff, folder: string): string[] =>
  [...diff.tree.files.keys()].filter((path) => isCode(path) && isInside(path, folder) && diff.baseline.files.has(path));

type Place = Pick<Observation, 'file' | 'line'>;

/** For a loosening whose evidence is a list, of which only the first few are shown. */
export const looseningOf = (place: Place, message: string, items: string[], most: number, certain = true): Observation => ({
  ...loosening(place, message, listed(items, most), certain),
  content: items.length > most ? items.join('\n') : undefined,
});

export function loosening({ file, line }: Place, message: string, evidence: string, certain = true): Observation {
  return {
    kind: certain ? 'loosening' : 'possible-loosening',
    identity: `${file} ${message} ${evidence}`,
    file,
    line,
    message,
    evidence,
  };
}
