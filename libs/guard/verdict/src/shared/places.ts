// The file and line that a finding points at.
import type { ChangedFile, Witness } from '@oguard/model';
import { memoize } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';

type Place = Pick<Finding, 'file' | 'line'>;

const indexOf = memoize((changes: ChangedFile[]) => {
  const present = changes.filter((change) => change.status !== 'deleted');
  return {
    usual: present.find(({ role }) => role === 'source') ?? present[0] ?? changes[0],
    present,
    ranks: new Map(present.map(({ path }, rank) => [path, rank])),
    byPath: new Map(changes.toReversed().flatMap((change) => [change.path, change.from].map((path) => [path, change] as const))),
  };
});

/** The first change that has this path, as its old or its new one. */
export const changeAt = ({ impact }: Facts<'impact'>, path: string): ChangedFile | undefined =>
  indexOf(impact.changes).byPath.get(path);

/** For a finding about the change as a whole: the first changed file among `near`, or else the first changed source file. */
export function placeOfChange({ impact }: Facts<'impact'>, near: string[] = []): Place {
  const { usual, present, ranks } = indexOf(impact.changes);
  const rank = near.reduce((first, path) => Math.min(first, ranks.get(path) ?? Infinity), Infinity);
  const change = present[rank] ?? usual;
  return { file: change?.path ?? 'package.json', line: change?.line ?? 1 };
}

/** The place that a check's result names, or else the check's file, or else a changed file that the check covers. */
export function placeOf(facts: Facts<'impact'>, witness: Partial<Witness> | undefined): Place {
  const file = witness?.file ?? witness?.check?.files[0];
  return file === undefined ? placeOfChange(facts, witness?.check?.covers) : { file, line: witness?.line ?? 1 };
}

/** What all findings about one changed file have in common. An approval covers that file's change as it is now. */
export function aboutFile(
  { impact }: Facts<'impact'>,
  path: string,
): Place & Pick<Finding, 'identity' | 'reproduce' | 'coversFiles'> {
  const change = impact.changes.find((each) => each.path === path);
  return { identity: path, coversFiles: [path], file: path, line: change?.line ?? 1, reproduce: { via: 'diff', path } };
}
