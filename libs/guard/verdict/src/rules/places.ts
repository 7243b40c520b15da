import { shownLine } from '@oguard/common';
import type { ChangedFile, FactSet, Finding, PlannedCheck, Witness } from '@oguard/model';
import { memoize, shellQuote } from '@oguard/util';

type Place = Pick<Finding, 'file' | 'line'>;

const indexOf = memoize((changes: ChangedFile[]) => {
  const present = changes.filter((change) => change.status !== 'deleted');
  return {
    usual: present.find(({ role }) => role === 'source') ?? present[0] ?? changes[0],
    present,
    ranks: new Map(present.map(({ path }, rank) => [path, rank])),
    // The first change that has a path, old or new.
    byPath: new Map(changes.toReversed().flatMap((change) => [change.path, change.from].map((path) => [path, change] as const))),
  };
});

/** For a finding about the change as a whole: its first changed line of source. */
export function placeOfChange({ impact: { changes } }: FactSet, near: string[] = []): Place {
  const { usual, present, ranks } = indexOf(changes);
  const change = present[near.reduce((first, path) => Math.min(first, ranks.get(path) ?? Infinity), Infinity)] ?? usual;
  return { file: change?.path ?? 'package.json', line: change?.line ?? 1 };
}

export function placeOf(facts: FactSet, witness: Partial<Witness> | undefined): Place {
  const file = witness?.file ?? witness?.check?.files[0];
  return file === undefined ? placeOfChange(facts, witness?.check?.covers) : { file, line: witness?.line ?? 1 };
}

export const viaCheck = (facts: FactSet, check: PlannedCheck, build?: string): Pick<Finding, 'reproduce' | 'source'> => ({
  reproduce: facts.reproduce(check, build),
  source: { command: shownLine((check.builds.find(({ command }) => command.id === build) ?? check).command), key: check.key },
});

/** For a finding that only the guard can see. */
export const viaGuard = ({ guard }: FactSet): Pick<Finding, 'reproduce'> => ({
  reproduce: `${guard.program} check ${guard.flags}`.trim(),
});

/** For a finding that a file's diff shows. Git has no diff of an untracked file, or of one in a submodule. */
export function viaDiff(facts: FactSet, path: string): Pick<Finding, 'reproduce'> {
  const change = indexOf(facts.impact.changes).byPath.get(path);
  const shows = change && (facts.commit !== undefined || change.status === 'modified' || change.status === 'deleted');
  const range = [facts.baseline.commit, facts.commit ?? []].flat().map((commit) => commit.slice(0, 12));
  return shows && facts.isInGitDiff(path)
    ? { reproduce: `git diff --exit-code ${range.join(' ')} -- ${shellQuote(path)}` }
    : viaGuard(facts);
}

export const ASK = 'Undo it, or ask a person, who answers with: oguard approve {id}';
