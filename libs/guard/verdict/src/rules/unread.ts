import type { BuiltInRule, ChangedFile, CheckOutcome } from '@oguard/model';
import { baseName, folderOf, isCode, isInside, listed } from '@oguard/util';
import { placeOfChange } from './places.ts';

/** Whether a check can have read a changed file. Where that cannot be known, it is taken to have. */
function mayHaveRead({ check, result }: CheckOutcome, { path, from, status, role, project }: ChangedFile): boolean {
  const { kind, tool, cwd } = check.command;
  if (check.covers.includes(path) || check.files.includes(path)) return true;
  if (kind === 'api' || kind === 'boundary') return false;
  // Whatever loads the packages, or stands where the file was, would have missed it.
  if (role === 'lockfile' || status === 'deleted')
    return check.command.project === project || isInside(path, cwd) || isInside(cwd, folderOf(path));
  if (!check.footprint.files.includes(path) && !check.footprint.files.includes(from ?? path)) return false;
  const isSetting = /^(package\.json|tsconfig.*\.json|\.?(eslint|oxlint).*)$/.test(baseName(path));
  if (result?.extensions) return isSetting || result.extensions.includes(/(?<=.)\.[^.]*$/.exec(baseName(path))?.[0] ?? '');
  if (tool === 'oxlint') return isSetting || isCode(path);
  return tool !== 'tsc' || isCode(path) || path.endsWith('.json');
}

/** Changes that no check looked at. Asked only when nothing else was found, since its job is to keep that from being a plain pass. */
export const unreadChanges: BuiltInRule = (facts) => {
  if (facts.mode !== 'final') return [];
  const paths = facts.impact.changes
    .filter(({ role, cosmetic, path }) => role !== 'prose' && role !== 'guard' && !cosmetic && !facts.isSchema(path))
    .filter((change) => !facts.checkOutcomes.some((checkOutcome) => mayHaveRead(checkOutcome, change)))
    .map(({ path }) => path);
  if (paths.length === 0) return [];
  return [
    {
      rule: 'test.missing',
      basis: 'inference',
      identity: 'unread',
      ...placeOfChange(facts, paths),
      message: `No check looked at ${listed(paths, 5)}.`,
      evidence: 'No test, type check, linter or build that ran can have read it.',
      reproduce: `${facts.guard.program} plan ${facts.guard.flags}`.trim(),
      nextAction: 'Try it yourself, and tell the user that no check covers it.',
    },
  ];
};
