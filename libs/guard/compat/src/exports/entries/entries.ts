import { posix } from 'node:path';
import type { Obstacle } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { folderOf, foldersUpFrom, isBuildFolder, isInside, isTestSide, isToolConfig, isTypeScript, unique } from '@oguard/util';
import {
  binsOf,
  conditionsIn,
  decidingKey,
  isObject,
  majorsOf,
  starIn,
  stringsIn,
  subpathsOf,
  targetUnder,
  type Json,
} from './manifest.ts';
import { isAsset, isBuildConfig, Tracer } from './trace.ts';
import { layoutOf } from './tsconfig.ts';

/** The texts of files of one tree, in the order asked. Only paths that the tree holds are asked for. */
export type ReadFiles = (paths: string[]) => string[];

export interface EntryPoint {
  kind: 'module' | 'asset' | 'bin';
  /** What a consumer imports; for a `bin`, the command. */
  specifier: string;
  /** The pattern that offers it, such as `pkg/locales/*`. */
  pattern?: string;
  /** The file that declares it. */
  declaredIn: string;
  /** Tracked files, from the repository root, under any condition. */
  sources: string[];
  /** The targets that could not be traced to a tracked file. Empty when all were. */
  untraced: string[];
  /**
   * The source that each kind of consumer sees: `import`, `require`, other export conditions, and `runtime` for
   * JavaScript behind a hand-written declaration file. Null when it is offered but was not traced.
   */
  views: Record<string, string | null>;
  /** The kind of JavaScript that `require` is given, if any. */
  format?: 'CommonJS' | 'an ES module';
}

export interface PackageEntries {
  name?: string;
  /** It says `private: true`, or has no manifest. */
  private: boolean;
  entries: EntryPoint[];
  /** The manifest and the configs that the entries were worked out from. */
  configs: string[];
  /** The major versions that it allows of each package in `dependencies`. */
  majors?: Record<string, string>;
  /** Set when the manifest cannot be read, so that the entries are not known. */
  obstacle?: Obstacle;
}

/** Those of the repository's root, and the base of any workspace between it and a package. */
const rootConfigs = (folder: string): string[] => [
  ...foldersUpFrom(folderOf(folder)).map((each) => posix.join(each, 'tsconfig.base.json')),
  'tsconfig.json',
];
const STANDARD = /^(import|require|node|default|types.*|typings|module|module-sync)$/;

/** The entry points of the package in a folder, which is `.` for the repository root. */
export function packageEntries(paths: Iterable<string>, readFiles: ReadFiles, folder: string): PackageEntries {
  const files = paths instanceof Set ? (paths as Set<string>) : new Set(paths);
  const manifestPath = posix.join(folder, 'package.json');
  const buildConfigs = [...files].filter(
    (path) => isInside(path, folder) && posix.dirname(path) === folder && isBuildConfig(path),
  );
  const first = unique([manifestPath, ...buildConfigs, ...rootConfigs(folder)]).filter((path) => files.has(path));
  const texts = new Map(readFiles(first).map((text, index) => [first[index]!, text]));
  const read = (path: string): string | undefined => {
    if (files.has(path) && !texts.has(path)) texts.set(path, readFiles([path])[0]!);
    return texts.get(path);
  };

  const manifest = files.has(manifestPath) ? parseJson(read(manifestPath)) : { private: true };
  if (!isObject(manifest)) {
    const reason = `${manifestPath} is not valid JSON, so its entry points are not known.`;
    return {
      private: false,
      entries: [],
      configs: first,
      obstacle: { reason, nextAction: 'Mend the file.', file: manifestPath, line: 1 },
    };
  }
  const tracer = new Tracer(files, folder, buildConfigs, read);
  const [name] = stringsIn(manifest.name);
  const aliases = folder === '.' ? [] : aliasEntries(files, read, tracer, folder);
  const stated = subpathsOf(manifest);
  const bins = binsOf(manifest).map(([command, target]): EntryPoint => {
    const sources = tracer.sourcesOf(target);
    return {
      kind: 'bin',
      specifier: command,
      declaredIn: manifestPath,
      sources,
      untraced: sources.length > 0 ? [] : [target],
      views: {},
    };
  });
  if (files.has(manifestPath) && manifest.exports === undefined && !('.' in stated)) {
    // Node's own default is the only entry point that needs no declaring.
    if (tracer.sourcesOf('index.js').some((source) => posix.dirname(source) === folder)) stated['.'] = 'index.js';
  }
  const specifierOf = (subpath: string): string =>
    posix.join(name ?? posix.basename(folder === '.' ? 'package' : folder), subpath);
  const formatOf = (target: string): EntryPoint['format'] => {
    if (!/\.[cm]?js$/.test(target)) return undefined;
    // A build may put a manifest of its own beside each format, so `type` says nothing of a folder such as `cjs`.
    const isModule = target.endsWith('.js')
      ? manifest.type === 'module' && !/\b(cjs|commonjs)\//.test(target)
      : target.endsWith('.mjs');
    return isModule ? 'an ES module' : 'CommonJS';
  };
  const own = expand(stated, manifest, tracer).flatMap(([subpath, value, key]) =>
    entryOf(specifierOf(subpath), manifestPath, value, tracer, subpath).map((entry): EntryPoint => ({
      ...entry,
      ...(key !== subpath && { pattern: specifierOf(key) }),
      ...(manifest.private !== true && { format: formatOf(targetUnder(value, ['require', 'node']) ?? '') }),
    })),
  );
  const [types] = [...stringsIn([manifest.types, manifest.typings]), 'index.d.ts'].filter((path) =>
    files.has(posix.join(folder, path)),
  );
  const main = own.find(({ specifier }) => specifier === specifierOf('.'));
  if (main && types) describeBy(main, posix.join(folder, types));
  const entries = [...own, ...aliases.filter((alias) => !own.some((entry) => entry.specifier === alias.specifier)), ...bins];
  return {
    ...(name ? { name } : {}),
    private: manifest.private === true,
    entries,
    configs: [...texts.keys()],
    majors: majorsOf(manifest),
  };
}

/** The dependencies of a published package that moved to another major version. */
export const upgradesOf = (before: PackageEntries, now: PackageEntries): string[] =>
  now.private || !now.entries.some(({ kind }) => kind === 'module')
    ? []
    : Object.entries(now.majors ?? {}).flatMap(([name, major]) => ((before.majors?.[name] ?? major) === major ? [] : name));

/** JavaScript with no types of its own is described by the package's main declaration file. */
function describeBy(entry: EntryPoint, types: string): void {
  const scripts = Object.entries(entry.views).filter(([view, source]) => view !== 'runtime' && source && !isTypeScript(source));
  for (const [view, source] of scripts) {
    entry.views[view] = types;
    if (view === 'import' && !isBundled(source!)) entry.views.runtime = source;
  }
  if (scripts.length > 0) entry.sources = unique([types, ...entry.sources]);
}

const isBundled = (path: string): boolean => /(^|\/)(dist|build)\//.test(path);

type Subpath = [subpath: string, value: unknown, key: string];

/** Subpaths with their patterns filled in from the files that exist. */
function expand(subpaths: Json, manifest: Json, tracer: Tracer): Subpath[] {
  const shipped = stringsIn(manifest.files).map((each) => posix.join(each.replace(/\/?\*.*/, '') || '.', '.'));
  return Object.entries(subpaths).flatMap(([key, value]): Subpath[] => {
    if (!key.includes('*')) return key.endsWith('/') ? [] : [[key, value, key]];
    const targets = unique(
      ['import', ...conditionsIn(value)].flatMap((each) => targetUnder(value, [each, 'import', 'node']) ?? []),
    );
    const stars = targets.flatMap((target) => {
      const found = tracer.starsOf(target);
      return found.stars.filter((star) => {
        const path = posix.normalize(target.replaceAll('*', star));
        const isShipped = !found.direct || shipped.length === 0 || shipped.some((each) => isInside(path, each));
        return isShipped && !isTestSide(star) && !isTestSide(path.replace(/(\.d)?\.\w+$/, '.js')) && !isToolConfig(path);
      });
    });
    return unique(stars)
      .filter((star) => decidingKey(subpaths, key.replace('*', star)) === key)
      .map((star) => [
        key.replace('*', star),
        JSON.parse(JSON.stringify(value).replaceAll('*', () => JSON.stringify(star).slice(1, -1))),
        key,
      ]);
  });
}

function entryOf(specifier: string, declaredIn: string, value: unknown, tracer: Tracer, subpath?: string): EntryPoint[] {
  const custom = conditionsIn(value).filter((condition) => !STANDARD.test(condition));
  const isSource = (target: string): boolean => /(?<!\.d)\.[cm]?tsx?$/.test(target);
  const stated = custom
    .flatMap((condition) => targetUnder(value, [condition, 'import']) ?? [])
    .filter(isSource)
    .flatMap((target) => tracer.sourcesOf(target))[0];
  const entry: EntryPoint = { kind: 'module', specifier, declaredIn, sources: [], untraced: [], views: {} };
  for (const view of ['import', 'require', ...custom]) {
    const conditions = view === 'require' ? [view, 'node'] : view === 'import' ? [view, 'node', 'module'] : [view, 'import'];
    const code = targetUnder(value, conditions);
    const types = targetUnder(value, [...conditions, 'types', 'typings']);
    // Types alone serve every consumer only when the subpath offers no code to any.
    const typesOnly = code === undefined && !conditionsIn(value).some((each) => /^(import|require)$/.test(each));
    const targets = unique(stringsIn(code || typesOnly ? [types, code] : [code === undefined && view === 'import' && types]));
    if (targets.length === 0) continue;
    if (targets.every(isAsset)) entry.kind = 'asset';
    const found = unique(
      targets.flatMap((target) =>
        stated && isBuildFolder(target) && !isSource(target) ? stated : tracer.sourcesOf(target, subpath),
      ),
    );
    const source = found.find(isTypeScript) ?? found[0] ?? stated;
    const script = found.find((file) => !isTypeScript(file) && !isBundled(file));
    entry.views[view] = source ?? null;
    if (view === 'import' && script && source?.includes('.d.')) entry.views.runtime = script;
    entry.sources.push(...found, ...stringsIn(source));
    // Another condition's bundle is a flavour of the same source more often than not.
    if (source === undefined && custom.includes(view) && entry.views.import) delete entry.views[view];
    else if (source === undefined) entry.untraced.push(...targets);
  }
  return Object.keys(entry.views).length > 0
    ? [{ ...entry, sources: unique(entry.sources), untraced: unique(entry.untraced) }]
    : [];
}

/** The repository's tsconfig `paths` that lead into a project, which is how Nx libraries are imported. */
function aliasEntries(
  files: Set<string>,
  read: (path: string) => string | undefined,
  tracer: Tracer,
  folder: string,
): EntryPoint[] {
  const config = rootConfigs(folder).find((path) => files.has(path) && layoutOf(path, read).paths);
  const { paths, baseUrl } = config ? layoutOf(config, read) : {};
  if (!config || !paths) return [];
  return Object.entries(paths.map).flatMap(([alias, targets]) => {
    const path = stringsIn(targets)
      .map((target) => posix.join(baseUrl ?? paths.from, target))
      .find((each) => isInside(each, folder));
    if (path === undefined || inNestedProject(files, folder, path)) return [];
    const target = `./${posix.relative(folder, path)}`;
    if (!alias.includes('*')) return entryOf(alias, config, target, tracer);
    const sources = [...files].filter((file) => isTypeScript(file) && !isTestSide(file) && !isToolConfig(file));
    return sources
      .flatMap((file) => starIn(path, file) ?? starIn(path, file.replace(/(\.d)?\.\w+$/, '')) ?? [])
      .map((star) => star.replace(/(\.d)?\.[cm]?tsx?$/, ''))
      .flatMap((star) => entryOf(alias.replace('*', star.replace(/\/index$/, '')), config, target.replace('*', star), tracer));
  });
}

function inNestedProject(files: Set<string>, folder: string, path: string): boolean {
  for (let above = posix.dirname(path); above.length > folder.length; above = posix.dirname(above))
    if (files.has(`${above}/project.json`) || files.has(`${above}/package.json`)) return true;
  return false;
}
