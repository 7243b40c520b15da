import { parseInput, remembered, unique, type ChangedFile, type Standing } from '@oguard/model';
import type { ReviewContext } from './context.ts';

const pathsIn = remembered((changes: ChangedFile[]) => new Set(changes.map(({ path }) => path)));

/** A test covers the changed files that its run was seen to use, though no import leads to them. */
export function withSeenChanges({ changes }: ReviewContext, standing: Standing): Standing {
  const { check, result } = standing;
  const seen = Object.keys(check.command.kind === 'test' ? (result?.inputs?.stamps ?? {}) : {})
    .map(parseInput)
    .filter(({ kind, path }) => (kind === 'load' || kind === 'read') && pathsIn(changes).has(path))
    .map(({ path }) => path);
  const covers = seen.length > 0 ? unique([...check.covers, ...seen]) : check.covers;
  return covers.length > check.covers.length ? { ...standing, check: { ...check, covers } } : standing;
}
