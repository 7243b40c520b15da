// Finds lint rules that were turned down, and files that are no longer linted.
import { posix } from 'node:path';
import type { Observation } from '@oguard/model';
import { baseName, folderOf, groupBy, isBuildFolder, listed, matcher } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { changedSettings, loosening, looseningOf, oldCodeIn, type ChangedSettings } from './changed.ts';
import { isRecord, stringsIn, type Setting } from './values.ts';

export const isLintConfig = (path: string): boolean =>
  /^((es|ox)lint\.([\w-]+\.)?config\.[cm]?[jt]s|\.(es|ox)lintrc(\.[\w.]+)?|biome\.jsonc?|\.?dependency-cruiser\.([cm]?js|json))$/.test(
    baseName(path),
  );

const NAMES = ['off', 'warn', 'error'];
const LEVELS = new Map<unknown, number>([
  [0, 0],
  ['off', 0],
  ['allow', 0],
  ['ignore', 0],
  [false, 0],
  ['info', 1],
  [1, 1],
  ['warn', 1],
  [2, 2],
  ['error', 2],
  ['deny', 2],
  ['on', 2],
  [true, 2],
]);

interface LintRule extends Setting {
  name: string;
  level: number;
  /** The globs of the block that it stands in. None means every file. */
  files: string[];
}

function rulesIn(settings: Setting[]): LintRule[] {
  return settings.flatMap((setting) => {
    const { path, value, holders, file } = setting;
    const key = path.at(-1)!;
    if (file.includes('dependency-cruiser')) {
      const isRule = key === 'name' && path.length === 2 && path[0] === 'forbidden';
      return isRule ? [{ ...setting, name: String(value), level: LEVELS.get(holders.at(-1)!.severity) ?? 1, files: [] }] : [];
    }
    if (baseName(file) === 'package.json' && path[0] !== 'eslintConfig') return [];
    const isBiome = baseName(file).startsWith('biome');
    const isRule =
      /^(rules|categories)$/.test(path.at(-2) ?? '') ||
      (isBiome && (path.at(-3) === 'rules' || path.slice(-2).join() === 'linter,enabled'));
    const written: unknown = isRecord(value) ? value.level : [value].flat()[0];
    // An eslintrc may write it in any letter case.
    const level = LEVELS.get(typeof written === 'string' ? written.toLowerCase() : written);
    const files = holders.flatMap((holder) => stringsIn([holder.files, holder.include, holder.includes]));
    return isRule && level !== undefined
      ? [{ ...setting, name: /^(enabled|recommended)$/.test(key) ? path.slice(-2).join('.') : key, level, files }]
      : [];
  });
}

function lowered({ before, after, place, text }: ChangedSettings): Observation[] {
  const [old, now] = [rulesIn(before), rulesIn(after)];
  const covers = (rule: LintRule, files: string[]): boolean =>
    rule.files.length === 0 || (files.length > 0 && files.every((glob) => rule.files.includes(glob)));
  // With a preset, what holds for a rule that the file does not name cannot be read.
  const hasPreset = /extends|recommended|\bconfigs\b|\bimport\b|require\(|categories/.test(text);
  // A plugin's rule may stand in for one whose name it ends with.
  const endings = new Set(
    now
      .filter(({ level }) => level > 0)
      .flatMap(({ name }) => Array.from(name.matchAll(/\//g), ({ index }) => name.slice(index + 1))),
  );
  const replaced = (name: string): boolean => endings.has(name);
  const [oldByName, nowByName] = [groupBy(old, ({ name }) => name), groupBy(now, ({ name }) => name)];
  const weaker = now.flatMap((rule) => {
    const earlier = oldByName.get(rule.name)?.filter((other) => covers(other, rule.files)) ?? [];
    const was = earlier.at(-1);
    const isOld = earlier.some((other) => other.level <= rule.level);
    if (isOld || rule.level >= (was?.level ?? 2) || replaced(rule.name) || (!was && rule.level === 1 && !hasPreset)) return [];
    const where = rule.files.length > 0 ? ` for ${listed(rule.files)}` : '';
    return [
      loosening(
        rule,
        `The rule ${rule.name} is now ${rule.level === 0 ? 'off' : 'only a warning'}${where}.`,
        `At the baseline it was ${was ? NAMES[was.level] : 'left to the defaults and presets'}.`,
        was !== undefined || rule.level === 0,
      ),
    ];
  });
  const gone = old
    .filter((rule) => rule.level === 2 && !nowByName.has(rule.name) && !replaced(rule.name))
    .map(({ name }) => name);
  const presets = (settings: Setting[]): string[] =>
    settings.filter(({ path }) => path.at(-1) === 'extends').flatMap(({ value }) => stringsIn(value));
  const dropped = presets(before).filter((name) => !presets(after).includes(name));
  return [
    ...weaker,
    ...(gone.length > 0
      ? [
          looseningOf(
            place,
            'Rules that were errors are no longer configured.',
            gone,
            8,
            !hasPreset || place.file.includes('dependency-cruiser'),
          ),
        ]
      : []),
    ...(dropped.length > 0 && presets(after).length < presets(before).length
      ? [loosening(place, 'The lint config no longer extends a preset.', listed(dropped), false)]
      : []),
  ];
}

function newlyIgnored(diff: Diff, folder: string, place: ChangedSettings['place'], old: string[], now: string[]): Observation[] {
  const ignoring = (patterns: string[]): ((path: string) => boolean) =>
    matcher(
      patterns.map((pattern) =>
        pattern.replace(
          /^(!?)(.*)$/,
          (_, not: string, glob: string) => not + posix.join(folder, /\/./.test(glob) ? glob : `**/${glob}`),
        ),
      ),
    );
  const [was, is] = [ignoring(old), ignoring(now)];
  const files = oldCodeIn(diff, folder).filter(
    (path) =>
      is(path) &&
      !was(path) &&
      !/generated|\.gen\.|vendor/.test(path) &&
      !(isBuildFolder(path) && !/(^|\/)(src|lib)\//.test(path)),
  );
  return files.length > 0 ? [looseningOf(place, 'The linter now ignores files that it checked.', files, 6)] : [];
}

export async function loosenedLint(diff: Diff): Promise<Observation[]> {
  const groups = await changedSettings(
    diff,
    (path) =>
      isLintConfig(path) ||
      (baseName(path) === 'package.json' && `${diff.before(path)}${diff.now(path)}`.includes('"eslintConfig"')),
  );
  const lists = diff.work.filter((change) => baseName(oldPathOf(change)) === '.eslintignore');
  const inIgnoreFile = (read: (path: string) => string | undefined, folder: string): string[] =>
    (read(posix.join(folder, '.eslintignore')) ?? '')
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter((line) => line !== '' && !line.startsWith('#'));
  const isIgnoreList = ({ path, holders }: Setting): boolean =>
    /^(ignores|ignorePatterns|ignore)$/.test(path.at(-1)!) &&
    !path.includes('rules') &&
    !path.includes('formatter') &&
    (path.at(-1) !== 'ignores' || !('rules' in holders.at(-1)! || 'files' in holders.at(-1)!));
  const patterns = (settings: Setting[]): string[] => settings.filter(isIgnoreList).flatMap(({ value }) => stringsIn(value));
  const alone = lists.filter(({ path }) => !groups.some(({ folder }) => folder === folderOf(path)));
  return [
    ...groups,
    ...alone.map(({ path, line }) => ({ folder: folderOf(path), place: { file: path, line }, before: [], after: [], text: '' })),
  ].flatMap((group) => {
    const { folder, place, before, after } = group;
    const old = [...patterns(before), ...inIgnoreFile((path) => diff.before(path), folder)];
    const now = [...patterns(after), ...inIgnoreFile((path) => diff.now(path), folder)];
    // A linter's first config, with none above it, loosens nothing.
    const governed = [...diff.baseline.files.keys()].some(
      (path) =>
        (isLintConfig(path) || before.length > 0) && (folderOf(path) === '.' || `${folder}/`.startsWith(`${folderOf(path)}/`)),
    );
    return governed
      ? [
          ...lowered(group),
          ...newlyIgnored(
            diff,
            folder,
            after.find((each) => isIgnoreList(each) && !old.includes(stringsIn(each.value).at(-1)!)) ?? place,
            old,
            now,
          ),
        ]
      : [];
  });
}
