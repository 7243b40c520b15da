// Finds lint rules that were turned down or removed.
import type { Observation } from '@oguard/model';
import { baseName, groupBy, listed } from '@oguard/util';
import { loosening, looseningOf, type ChangedSettings } from './changed.ts';
import { isRecord, stringsIn, type Setting } from './values.ts';

const [OFF, WARN, ERROR] = [0, 1, 2];
const LEVEL_NAMES = ['off', 'warn', 'error'];

/** Every way in which the linters write a level. */
const LEVELS = new Map<unknown, number>([
  ...[0, false, 'off', 'allow', 'ignore'].map((written) => [written, OFF] as const),
  ...[1, 'warn', 'info'].map((written) => [written, WARN] as const),
  ...[2, true, 'error', 'deny', 'on'].map((written) => [written, ERROR] as const),
]);

/** A sign that a config builds on another. What holds for a rule that it does not name can then not be read. */
const PRESET = /extends|recommended|\bconfigs\b|\bimport\b|require\(|categories/;

interface LintRule extends Setting {
  name: string;
  level: number;
  /** The globs of the block that it stands in. None means every file. */
  files: string[];
}

export function loweredRules({ before, after, place, text }: ChangedSettings): Observation[] {
  const [old, now] = [rulesIn(before), rulesIn(after)];
  const hasPreset = PRESET.test(text);
  const replaced = namesReplacedBy(now);
  const oldByName = groupBy(old, ({ name }) => name);
  const found = now
    .filter(({ name }) => !replaced.has(name))
    .flatMap((rule) => lowering(rule, oldByName.get(rule.name) ?? [], hasPreset) ?? []);

  const configured = new Set(now.map(({ name }) => name));
  const removed = old.filter(({ name, level }) => level === ERROR && !configured.has(name) && !replaced.has(name));
  if (removed.length > 0) {
    const names = removed.map(({ name }) => name);
    const isCertain = !hasPreset || isOfCruiser(place.file);
    found.push(looseningOf(place, 'Rules that were errors are no longer configured.', names, 8, isCertain));
  }

  const [oldPresets, presets] = [presetsIn(before), presetsIn(after)];
  const dropped = oldPresets.filter((name) => !presets.includes(name));
  if (dropped.length > 0 && presets.length < oldPresets.length)
    found.push(loosening(place, 'The lint config no longer extends a preset.', listed(dropped), false));
  return found;
}

/** `namesakes` are the baseline's entries for the same rule. */
function lowering(rule: LintRule, namesakes: LintRule[], hasPreset: boolean): Observation | undefined {
  if (rule.level === ERROR) return undefined;
  const earlier = namesakes.filter((other) => appliesTo(other, rule.files));
  if (earlier.some(({ level }) => level <= rule.level)) return undefined;
  const was = earlier.at(-1);
  // With no preset, a rule that was not named was off.
  if (!was && rule.level === WARN && !hasPreset) return undefined;
  const where = rule.files.length > 0 ? ` for ${listed(rule.files)}` : '';
  return loosening(
    rule,
    `The rule ${rule.name} is now ${rule.level === OFF ? 'off' : 'only a warning'}${where}.`,
    `At the baseline it was ${was ? LEVEL_NAMES[was.level] : 'left to the defaults and presets'}.`,
    was !== undefined || rule.level === OFF,
  );
}

const appliesTo = (rule: LintRule, globs: string[]): boolean =>
  rule.files.length === 0 || (globs.length > 0 && globs.every((glob) => rule.files.includes(glob)));

/** A plugin's rule may stand in for one whose name it ends with, as `@typescript-eslint/no-shadow` does for `no-shadow`. */
function namesReplacedBy(rules: LintRule[]): Set<string> {
  const endingsOf = (name: string): string[] => Array.from(name.matchAll(/\//g), ({ index }) => name.slice(index + 1));
  return new Set(rules.filter(({ level }) => level > OFF).flatMap(({ name }) => endingsOf(name)));
}

const presetsIn = (settings: Setting[]): string[] =>
  settings.filter(({ path }) => path.at(-1) === 'extends').flatMap(({ value }) => stringsIn(value));

const isOfCruiser = (file: string): boolean => file.includes('dependency-cruiser');

const rulesIn = (settings: Setting[]): LintRule[] =>
  settings.flatMap((setting) => (isOfCruiser(setting.file) ? cruiserRule(setting) : linterRule(setting)) ?? []);

/** dependency-cruiser's rules are a list of objects, each with a name and a severity. */
function cruiserRule(setting: Setting): LintRule | undefined {
  const { path, value, holders } = setting;
  if (path.length !== 2 || path[0] !== 'forbidden' || path[1] !== 'name') return undefined;
  return { ...setting, name: String(value), level: LEVELS.get(holders.at(-1)!.severity) ?? WARN, files: [] };
}

function linterRule(setting: Setting): LintRule | undefined {
  const { path, value, holders } = setting;
  if (!isPlaceOfRule(setting)) return undefined;
  const written: unknown = isRecord(value) ? value.level : [value].flat()[0];
  // An eslintrc may write it in any letter case.
  const level = LEVELS.get(typeof written === 'string' ? written.toLowerCase() : written);
  if (level === undefined) return undefined;
  const key = path.at(-1)!;
  const isSwitch = key === 'enabled' || key === 'recommended';
  const files = holders.flatMap((holder) => stringsIn([holder.files, holder.include, holder.includes]));
  return { ...setting, name: isSwitch ? path.slice(-2).join('.') : key, level, files };
}

function isPlaceOfRule({ path, file }: Setting): boolean {
  if (baseName(file) === 'package.json' && path[0] !== 'eslintConfig') return false;
  if (path.at(-2) === 'rules' || path.at(-2) === 'categories') return true;
  // Biome sorts its rules into groups, and has one switch for all of them.
  return baseName(file).startsWith('biome') && (path.at(-3) === 'rules' || path.slice(-2).join('.') === 'linter.enabled');
}
