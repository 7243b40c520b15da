// Small questions about the changed files.
import type { PlannedCheck } from '@oguard/model';
import type { ReviewedChange } from './context.ts';

export function baselinePathOf({ files }: ReviewedChange, path: string): string {
  return files.find((file) => file.path === path)?.from ?? path;
}

export const renamesOf = ({ files }: ReviewedChange): [from: string, to: string][] =>
  files.flatMap(({ from, path }): [string, string][] => (from ? [[from, path]] : []));

export const isTestEdit = ({ testSide, baselineTests }: ReviewedChange, path: string): boolean =>
  testSide.has(path) || baselineTests.inline.includes(path);

/** The check's files that the baseline has, by their paths there. */
export const filesAtBaseline = (change: ReviewedChange, check: PlannedCheck): string[] =>
  check.files.map((file) => baselinePathOf(change, file)).filter((file) => change.baselineHas(file));

export const isNew = (change: ReviewedChange, check: PlannedCheck): boolean =>
  check.files.length > 0 ? filesAtBaseline(change, check).length === 0 : !change.baselineHas(check.command.cwd);

export const changesCode = ({ files, testSide }: ReviewedChange): boolean =>
  files.some(({ path, role, cosmetic }) => !testSide.has(path) && !cosmetic && role !== 'prose' && role !== 'guard');
