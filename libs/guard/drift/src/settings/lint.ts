// Finds lint configs that were loosened: by their rules, or by the files that they leave out.
import { posix } from 'node:path';
import type { Observation } from '@oguard/model';
import { baseName, folderOf, groupBy, isBuildFolder, isFixture, isInside, matcher } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { changedSettings, looseningOf, oldCodeIn, type ChangedSettings } from './changed.ts';
import { loweredRules } from './lint-rules.ts';
import { stringsIn, type Setting } from './values.ts';

const IGNORE_FILE = '.eslintignore';

export const isLintConfig = (path: string): boolean =>
  /^((es|ox)lint\.([\w-]+\.)?config\.[cm]?[jt]s|\.(es|ox)lintrc(\.[\w.]+)?|biome\.jsonc?|\.?dependency-cruiser\.([cm]?js|json))$/.test(
    baseName(path),
  );

export async function loosenedLint(diff: Diff): Promise<Observation[]> {
  const configs = await changedConfigs(diff);
  const found = configs
    .filter((config) => wasLinted(diff, config))
    .flatMap((config) => [...loweredRules(config), ...newlyIgnored(diff, config)]);
  const ofRuff = diff.work.filter(({ path }) => /^(\.?ruff|pyproject)\.toml$/.test(baseName(path)) && !isFixture(path));
  for (const [folder, changes] of groupBy(ofRuff, ({ path }) => folderOf(path))) {
    const { path: file, line } = changes.find(({ status }) => status !== 'deleted') ?? changes[0];
    found.push(...(await import('./ruff.ts')).loosenedRuff(diff, { folder, place: { file, line } }));
  }
  return found;
}

/** A changed ignore file with no changed config beside it stands as a config with no settings. */
async function changedConfigs(diff: Diff): Promise<ChangedSettings[]> {
  const isManifestWithConfig = (path: string): boolean =>
    baseName(path) === 'package.json' && `${diff.before(path)}${diff.now(path)}`.includes('"eslintConfig"');
  const configs = await changedSettings(diff, (path) => isLintConfig(path) || isManifestWithConfig(path));
  const ignoreFiles = diff.work
    .filter((change) => baseName(oldPathOf(change)) === IGNORE_FILE)
    .filter(({ path }) => !configs.some(({ folder }) => folder === folderOf(path)))
    .map(({ path, line }) => ({ folder: folderOf(path), place: { file: path, line }, before: [], after: [], text: '' }));
  return [...configs, ...ignoreFiles];
}

/** A linter's first config, with none above it, loosens nothing. */
const wasLinted = (diff: Diff, { folder, before }: ChangedSettings): boolean =>
  [...diff.baseline.files.keys()].some((path) => (before.length > 0 || isLintConfig(path)) && isInside(folder, folderOf(path)));

function newlyIgnored(diff: Diff, { folder, place, before, after }: ChangedSettings): Observation[] {
  const ignoreFile = posix.join(folder, IGNORE_FILE);
  const oldPatterns = ignorePatterns(before, diff.before(ignoreFile));
  const wasIgnored = ignoreMatcher(folder, oldPatterns);
  const isIgnored = ignoreMatcher(folder, ignorePatterns(after, diff.now(ignoreFile)));
  const files = oldCodeIn(diff, folder).filter((path) => isIgnored(path) && !wasIgnored(path) && isWrittenByHand(path));
  if (files.length === 0) return [];
  const grownList = after.find((each) => isIgnoreList(each) && !oldPatterns.includes(stringsIn(each.value).at(-1)!));
  return [looseningOf(grownList ?? place, 'The linter now ignores files that it checked.', files, 6)];
}

function isWrittenByHand(path: string): boolean {
  if (/generated|\.gen\.|vendor/.test(path)) return false;
  return !isBuildFolder(path) || /(^|\/)(src|lib)\//.test(path);
}

function isIgnoreList({ path, holders }: Setting): boolean {
  if (path.includes('rules') || path.includes('formatter')) return false;
  const key = path.at(-1);
  // Beside `rules` or `files`, ESLint's `ignores` holds only for that block.
  if (key === 'ignores') return !('rules' in holders.at(-1)! || 'files' in holders.at(-1)!);
  return key === 'ignorePatterns' || key === 'ignore';
}

function ignorePatterns(settings: Setting[], ignoreFile = ''): string[] {
  const lines = ignoreFile.split('\n').map((line) => line.trim());
  return [
    ...settings.filter(isIgnoreList).flatMap(({ value }) => stringsIn(value)),
    ...lines.filter((line) => line !== '' && !line.startsWith('#')),
  ];
}

/** As in .gitignore, a pattern with no slash before its end matches at any depth, and `!` takes a match back. */
function ignoreMatcher(folder: string, patterns: string[]): (path: string) => boolean {
  const fromRoot = (glob: string): string => posix.join(folder, /\/./.test(glob) ? glob : `**/${glob}`);
  return matcher(patterns.map((pattern) => (pattern.startsWith('!') ? `!${fromRoot(pattern.slice(1))}` : fromRoot(pattern))));
}
