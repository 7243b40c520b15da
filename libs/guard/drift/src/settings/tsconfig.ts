// Finds compiler checks that were turned off, and files that are no longer compiled.
import { isAbsolute, join, posix } from 'node:path';
import type { Observation, Tree } from '@oguard/model';
import { findInstalled, readJson, readText } from '@oguard/os';
import { baseName, folderOf, isFixture, isInside, isTypeScript, matcher, parseJsonc } from '@oguard/util';
import { isAtRoot, linesOf, oldPathOf, type Diff } from '../diff.ts';
import { loosening, looseningOf, oldCodeIn } from './changed.ts';
import { isRecord, stringsIn } from './values.ts';

const UNDER_STRICT = [
  'noImplicitAny',
  'noImplicitThis',
  'strictNullChecks',
  'strictFunctionTypes',
  'strictBindCallApply',
  'strictPropertyInitialization',
  'strictBuiltinIteratorReturn',
  'useUnknownInCatchVariables',
];
const STRICT_WHEN_ON = [
  'noUncheckedIndexedAccess',
  'exactOptionalPropertyTypes',
  'noImplicitReturns',
  'noImplicitOverride',
  'noFallthroughCasesInSwitch',
  'noUnusedLocals',
  'noUnusedParameters',
  'noPropertyAccessFromIndexSignature',
  'checkJs',
];
/** Angular's default for these depends on its version, so only a new `false` is sure to loosen. */
const OF_ANGULAR = ['strictTemplates', 'strictInjectionParameters', 'strictInputAccessModifiers'];
const LAX_WHEN_ON = [
  'noCheck',
  'allowUnreachableCode',
  'allowUnusedLabels',
  'suppressImplicitAnyIndexErrors',
  'suppressExcessPropertyErrors',
  'noStrictGenericChecks',
];

const isTsconfig = (path: string): boolean => /^[tj]sconfig.*\.json$/.test(baseName(path)) && !isFixture(path);

/** A config with all that it extends. Its globs are from the repository root. */
interface Config {
  options: Record<string, unknown>;
  lists: Partial<Record<'files' | 'include' | 'exclude', string[]>>;
  references: string[];
  /** It extends something that cannot be found. */
  partial: boolean;
}

function readConfig(diff: Diff, tree: Tree, path: string, depth = 0): Config | undefined {
  const text = isAbsolute(path) ? readText(path) : diff.readAll(tree, [path])[0];
  const json: unknown = text === undefined || depth > 10 ? undefined : parseJsonc(path, text);
  if (!isRecord(json)) return undefined;
  const folder = posix.dirname(path);
  const bases = stringsIn(json.extends).map((name) => {
    const member = diff.analysis.model.projects.find(({ manifest }) => `${name}/`.startsWith(`${manifest?.name}/`));
    const from = (file: string): string | undefined => {
      if (name.startsWith('.')) return posix.join(folder, file);
      if (member) return posix.join(member.root, file.slice(member.manifest!.name!.length));
      return findInstalled(isAbsolute(path) ? folder : join(diff.dir, folder), file);
    };
    const candidates = [name, `${name}.json`, `${name}/tsconfig.json`].flatMap((file) => from(file) ?? []);
    return candidates.map((candidate) => readConfig(diff, tree, candidate, depth + 1)).find(Boolean);
  });
  const own = (['files', 'include', 'exclude'] as const)
    .filter((key) => key in json)
    .map((key) => [key, stringsIn(json[key]).map((glob) => posix.join(folder, glob.replace('${configDir}', '.')))]);
  return {
    options: Object.assign(
      {},
      ...bases.map((base) => base?.options),
      json.compilerOptions,
      json.angularCompilerOptions,
    ) as Config['options'],
    lists: Object.assign({}, ...bases.map((base) => base?.lists), Object.fromEntries(own)) as Config['lists'],
    references: [json.references ?? []].flat().flatMap((each) => (isRecord(each) ? [posix.join(folder, String(each.path))] : [])),
    partial: bases.some((base) => !base || base.partial),
  };
}

function covering(path: string, { lists: { files, include, exclude = [] } }: Config): (file: string) => boolean {
  const included = matcher([...(include ?? (files ? [] : [folderOf(path)])), ...exclude.map((glob) => `!${glob}`)]);
  return (file) => included(file) || files?.includes(file) === true;
}

function strictness({ options }: Config, strictByDefault: boolean): Map<string, boolean> {
  const strict = (options.strict ?? strictByDefault) === true;
  return new Map([
    ...UNDER_STRICT.map((name) => [name, (options[name] ?? strict) === true] as const),
    ...STRICT_WHEN_ON.map((name) => [name, options[name] === true] as const),
    ...OF_ANGULAR.map((name) => [name, options[name] !== false] as const),
    ...LAX_WHEN_ON.map((name) => [name, options[name] !== true] as const),
  ]);
}

export function loosenedTsconfigs(diff: Diff): Observation[] {
  const changes = diff.work.filter((change) => isTsconfig(oldPathOf(change)) && change.status !== 'added');
  if (changes.length === 0) return [];
  const compiler = findInstalled(diff.dir, 'typescript/package.json');
  const strictByDefault = Number.parseInt((compiler && (readJson(compiler) as { version?: string }).version) ?? '') >= 6;
  const all = [...diff.tree.files.keys()].filter(isTsconfig);
  return changes.flatMap((change): Observation[] => {
    const { path, line } = change;
    const [was, is] = [readConfig(diff, diff.baseline, oldPathOf(change)), readConfig(diff, diff.tree, path)];
    const code = oldCodeIn(diff, folderOf(path));
    if (!was || code.length === 0 || (!is && change.status !== 'deleted')) return [];
    const found: Observation[] = [];
    if (is && !is.partial) {
      const [old, now] = [strictness(was, strictByDefault), strictness(is, strictByDefault)];
      const off = [...old].filter(([name, on]) => on && !now.get(name)).map(([name]) => name);
      const names =
        UNDER_STRICT.filter((name) => old.get(name)).every((name) => off.includes(name)) && off.includes('strictNullChecks')
          ? ['strict', ...off.filter((name) => !UNDER_STRICT.includes(name))]
          : off;
      const at = linesOf(diff.now(path)!).find(({ text }) => names.some((name) => text.includes(`"${name}"`)))?.line ?? line;
      if (off.length > 0)
        found.push(loosening({ file: path, line: at }, 'The compiler checks less than it did.', `Loosened: ${names.join(', ')}`));
    }
    // A base config takes in everything by default, and is never run. So only one that is new, edited, referenced or the folder's main one can stand in.
    const others = all
      .filter((other) => isInside(folderOf(other), folderOf(path)) || isInside(path, folderOf(other)))
      .flatMap((other) => {
        const active =
          other === path ||
          is?.references.includes(other) ||
          diff.changes.some((each) => each.path === other) ||
          (baseName(other) === 'tsconfig.json' && isInside(other, folderOf(path)));
        const config = active ? readConfig(diff, diff.tree, other) : undefined;
        return config ? [covering(other, config)] : [];
      });
    const isBase = /base|shared|common|options/.test(baseName(path)) && !was.lists.include;
    const lost = isBase
      ? []
      : code
          .filter((file) => isTypeScript(file) && !others.some((covers) => covers(file)))
          .filter(covering(oldPathOf(change), was));
    return [
      ...found,
      ...(lost.length > 0
        ? [looseningOf({ file: path, line }, 'Files that the compiler checked are in no tsconfig now.', lost, 6)]
        : []),
    ];
  });
}

/** Whether a change to a root tsconfig only lists projects that lie in the scope, as Nx's generators do. */
export function onlyRegisters(diff: Diff, path: string, inScope: (path: string) => boolean): boolean {
  if (!isTsconfig(path) || !isAtRoot(diff, path)) return false;
  const rest = (text: string | undefined): string => {
    const {
      references = [],
      compilerOptions: { paths = {}, ...options } = {},
      ...others
    } = (parseJsonc(path, text ?? '') ?? {}) as {
      references?: { path: string }[];
      compilerOptions?: { paths?: Record<string, string[]> };
    };
    const outside = (target: string): boolean => !inScope(posix.join(folderOf(path), target, 'file'));
    return JSON.stringify([
      others,
      options,
      references.filter((each) => outside(each.path)),
      Object.entries(paths).filter(([, targets]) => targets.some(outside)),
    ]);
  };
  return rest(diff.before(path)) === rest(diff.now(path));
}
