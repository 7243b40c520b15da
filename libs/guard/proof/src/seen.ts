import type { ChangedFile, CheckOutcome } from '@oguard/model';
import { parseInput, memoize, unique } from '@oguard/util';
import type { ReviewedChange } from './context.ts';

const pathsIn = memoize((changes: ChangedFile[]) => new Set(changes.map(({ path }) => path)));

/** A test covers the changed files that its run was seen to use, though no import leads to them. */
export function withSeenChanges({ files }: ReviewedChange, outcome: CheckOutcome): CheckOutcome {
  const { check, result } = outcome;
  const seen = Object.keys(check.command.kind === 'test' ? (result?.inputs?.stamps ?? {}) : {})
    .map(parseInput)
    .filter(({ kind, path }) => (kind === 'load' || kind === 'read') && pathsIn(files).has(path))
    .map(({ path }) => path);
  const covers = seen.length > 0 ? unique([...check.covers, ...seen]) : check.covers;
  return covers.length > check.covers.length ? { ...outcome, check: { ...check, covers } } : outcome;
}
