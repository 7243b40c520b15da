// Finds coverage thresholds that were lowered.
import { isRunnerConfig } from '@oguard/impact';
import type { Observation } from '@oguard/model';
import { baseName } from '@oguard/util';
import type { Diff } from '../diff.ts';
import { changedSettings, loosening } from './changed.ts';
import type { Setting } from './values.ts';

const isOwnFile = (path: string): boolean => /^(\.(nyc|c8)rc(\.\w+)?|(nyc|c8)\.config\.\w+)$/.test(baseName(path));

function thresholdsIn(settings: Setting[]): (Setting & { name: string; least: number | undefined })[] {
  return settings.flatMap((setting) => {
    const { file, path, value, holders } = setting;
    const start = path.findLastIndex((key) => /^(coverageThreshold|thresholds|coverage|nyc|c8)$/.test(key));
    if (
      (start < 0 && !isOwnFile(file)) ||
      path.includes('watermarks') ||
      !/^(lines|functions|branches|statements|100)$/.test(path.at(-1)!)
    )
      return [];
    const isOff = holders.at(-1)!['check-coverage'] === false || holders.at(-1)!.checkCoverage === false;
    const least = isOff || value === false ? 0 : value === true ? 100 : typeof value === 'number' ? value : undefined;
    return [
      {
        ...setting,
        name: path
          .slice(start + 1)
          .filter((key) => key !== 'global')
          .join('.'),
        least,
      },
    ];
  });
}

export async function loweredCoverage(diff: Diff): Promise<Observation[]> {
  const isConfig = (path: string): boolean =>
    isOwnFile(path) ||
    isRunnerConfig(path) ||
    (baseName(path) === 'package.json' && /"(coverageThreshold|nyc|c8)"\s*:\s*\{/.test(`${diff.before(path)}${diff.now(path)}`));
  const lowered = (await changedSettings(diff, isConfig)).flatMap(({ before, after, place }) => {
    const now = thresholdsIn(after);
    const fallen = thresholdsIn(before).flatMap(({ name, least }) => {
      const is = now.find((each) => each.name === name) ?? now.find((each) => each.name === '100' && each.least === 100);
      return least && (!is || (is.least ?? least) < least) ? [{ is, text: `${name}: ${least} to ${is?.least ?? 'none'}` }] : [];
    });
    return fallen.length > 0
      ? [loosening(fallen[0]!.is ?? place, 'A coverage threshold was lowered.', fallen.map(({ text }) => text).join(', '))]
      : [];
  });
  if (!diff.work.some(({ path }) => baseName(path) === 'bunfig.toml')) return lowered;
  return [...lowered, ...(await import('./bunfig.ts')).loweredForBun(diff)];
}
