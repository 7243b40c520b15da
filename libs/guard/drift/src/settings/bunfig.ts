// Finds a lowered coverage threshold in Bun's config. It is apart, so that no other check loads the TOML parser.
import { readToml } from '@oguard/common';
import type { Observation } from '@oguard/model';
import { baseName, folderOf } from '@oguard/util';
import type { Diff } from '../diff.ts';
import { loosening, oldCodeIn } from './changed.ts';

/** Bun's is one number for lines and functions, or a table with a number for each. */
function bunThresholds(text: string | undefined): Record<string, number> {
  const threshold = readToml<{ test: { coverageThreshold?: number | Record<string, number> } }>(text).test?.coverageThreshold;
  return typeof threshold === 'number' ? { lines: threshold, functions: threshold } : (threshold ?? {});
}

export function loweredForBun(diff: Diff): Observation[] {
  const configs = diff.work.filter(({ path }) => baseName(path) === 'bunfig.toml' && oldCodeIn(diff, folderOf(path)).length > 0);
  return configs.flatMap(({ path, line }) => {
    const now = bunThresholds(diff.now(path));
    const fallen = Object.entries(bunThresholds(diff.before(path))).filter(([name, least]) => (now[name] ?? 0) < least);
    const evidence = fallen.map(([name, least]) => `${name}: ${least} to ${now[name] ?? 'none'}`).join(', ');
    return fallen.length > 0 ? loosening({ file: path, line }, 'A coverage threshold was lowered.', evidence) : [];
  });
}
