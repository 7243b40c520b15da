// Finds a config of ruff that was loosened. It is apart, so that no other check loads the TOML parser.
import { posix } from 'node:path';
import { readToml } from '@oguard/common';
import type { Observation } from '@oguard/model';
import { isInside, matcher } from '@oguard/util';
import type { Diff } from '../diff.ts';
import { looseningOf } from './changed.ts';
import { isRecord, stringsIn } from './values.ts';

type Table = Record<string, unknown>;

/** In the order in which ruff prefers them. */
const CONFIG_NAMES = ['.ruff.toml', 'ruff.toml', 'pyproject.toml'];

/** A folder's settings, with those under `lint` at the top. Undefined where it has none, or they do not parse. */
function settingsIn(folder: string, read: (path: string) => string | undefined): Table | undefined {
  const name = CONFIG_NAMES.find((each) => read(posix.join(folder, each)) !== undefined);
  const document = readToml<Table & { tool: { ruff?: Table } }>(name && read(posix.join(folder, name)));
  const table: Table | undefined = name === 'pyproject.toml' ? document.tool?.ruff : document;
  if (!table || Object.keys(table).length === 0) return undefined;
  const lint = isRecord(table.lint) ? table.lint : {};
  return { ...table, ...lint, exclude: [table.exclude, lint.exclude] };
}

const listOf = (table: Table, key: string): string[] => stringsIn([table[key], table[`extend-${key}`]]);

/** `F` holds `F401`, and not `FBT001`, which is another linter's. Pylint's rules have a third letter. */
function holds(selector: string, code: string): boolean {
  if (selector === 'ALL' || selector === code) return true;
  return code.startsWith(selector) && (selector === 'PL' || /\d/.test(code[selector.length]!));
}

/** The narrowest selector decides. Undefined where only ruff's defaults, or a config that this one extends, can tell. */
function isOn(table: Table, code: string): boolean | undefined {
  const width = (key: string): number =>
    Math.max(-1, ...listOf(table, key).flatMap((each) => (holds(each, code) ? each.replace('ALL', '').length : [])));
  if (width('select') >= 0 || width('ignore') >= 0) return width('select') > width('ignore');
  return 'select' in table ? false : undefined;
}

function ignoredFor(table: Table, folder: string): [isMatch: (path: string) => boolean, codes: string[]][] {
  const entries = [table['per-file-ignores'], table['extend-per-file-ignores']].filter(isRecord).flatMap(Object.entries);
  return entries.map(([glob, codes]) => [matcherIn(folder, [glob]), stringsIn(codes)]);
}

/** A pattern with no slash matches a name at any depth. */
const matcherIn = (folder: string, globs: string[]): ((path: string) => boolean) =>
  matcher(
    globs.filter((glob) => !glob.startsWith('!')).map((glob) => posix.join(folder, /\/./.test(glob) ? glob : `**/${glob}`)),
  );

export function loosenedRuff(
  diff: Diff,
  { folder, place }: { folder: string; place: Pick<Observation, 'file' | 'line'> },
): Observation[] {
  const [before, after] = [settingsIn(folder, (path) => diff.before(path)), settingsIn(folder, (path) => diff.now(path))];
  const files = [...diff.tree.files.keys()].filter(
    (path) => /\.(pyi?|ipynb)$/.test(path) && isInside(path, folder) && diff.baseline.files.has(path),
  );
  if (!before || !after || files.length === 0) return [];

  const named = new Set([...listOf(before, 'select'), ...listOf(after, 'ignore')]);
  const lost = [...named].filter((code) => isOn(before, code) !== false && isOn(after, code) !== true);
  const isCertain = (code: string): boolean => isOn(before, code) === true && isOn(after, code) === false;
  const [wasExcluded, isExcluded] = [before, after].map((table) => matcherIn(folder, listOf(table, 'exclude')));
  const checked = files.filter((path) => !wasExcluded!(path));
  const [ignoredThen, ignoredNow] = [ignoredFor(before, folder), ignoredFor(after, folder)];
  const wasChecked = (path: string, code: string): boolean =>
    isOn(before, code) !== false &&
    !ignoredThen.some(([isMatch, codes]) => isMatch(path) && codes.some((each) => holds(each, code)));
  const spared = ignoredNow.flatMap(([isMatch, codes]) =>
    checked.filter(isMatch).flatMap((path) => codes.filter((code) => wasChecked(path, code)).map((code) => `${code} in ${path}`)),
  );

  const findings: [message: string, items: string[], certain: boolean][] = [
    ['Rules of ruff were turned off.', lost.filter(isCertain), true],
    ['Rules of ruff may have been turned off.', lost.filter((code) => !isCertain(code)), false],
    [
      'Ruff now leaves out files that it checked.',
      checked.filter((path) => isExcluded!(path) && !/generated|vendor/.test(path)),
      true,
    ],
    ['Ruff now ignores rules in files where it applied them.', spared, true],
  ];
  return findings.flatMap(([message, items, certain]) =>
    items.length > 0 ? looseningOf(place, message, items, 6, certain) : [],
  );
}
