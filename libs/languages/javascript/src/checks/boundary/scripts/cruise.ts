// usage: cruise.mjs [--config FILE [--whole] | --beyond-index] [--alias SPECIFIER=FILE]... PATH...
// With a config, applies its rules. With --beyond-index, warns of what only its own edges show: undeclared packages and AMD cycles.
// Otherwise finds the import cycles that the given files are on. Exits 1 if it finds anything.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Failure } from '@oguard/model';
import {
  cruise,
  type ICruiseOptions,
  type ICruiseResult,
  type IDependency,
  type IModule,
  type IResolveOptions,
} from 'dependency-cruiser';
import extractOptions from 'dependency-cruiser/config-utl/extract-depcruise-options';
import extractTsConfig from 'dependency-cruiser/config-utl/extract-ts-config';
import extractWebpackConfig from 'dependency-cruiser/config-utl/extract-webpack-resolve-config';

const { values, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    config: { type: 'string' },
    whole: { type: 'boolean' },
    'beyond-index': { type: 'boolean' },
    alias: { type: 'string', multiple: true },
  },
});

async function run(options: ICruiseOptions, resolving: Partial<IResolveOptions>, tsConfig?: unknown): Promise<ICruiseResult> {
  const { output } = await cruise(paths, { ...options, cache: false, outputType: undefined }, resolving, { tsConfig });
  return output as ICruiseResult;
}

function lineOf(file: string, specifier: string | undefined): number {
  const lines = existsSync(file) && specifier ? readFileSync(file, 'utf8').split('\n') : [];
  return (
    Math.max(
      0,
      lines.findIndex((line) => ["'", '"'].some((quote) => line.includes(quote + specifier + quote))),
    ) + 1
  );
}

async function byRules(config: string): Promise<Failure[]> {
  const options = await extractOptions(resolve(config));
  const { ruleSet = {}, tsConfig, webpackConfig } = options;
  // From a few files alone, it cannot be told what nothing imports.
  const needsAll = (rule: object): boolean =>
    /"(orphan|reachable|numberOfDependents\w+|moreUnstable)":|"scope":"folder"/.test(JSON.stringify(rule));
  if (!values.whole) ruleSet.forbidden = ruleSet.forbidden?.filter((rule) => !needsAll(rule));
  const resolving = webpackConfig?.fileName ? await extractWebpackConfig(resolve(webpackConfig.fileName)) : {};
  const { summary, modules } = await run(options, resolving, tsConfig && extractTsConfig(tsConfig.fileName ?? 'tsconfig.json'));
  // With no compiler that it can use, it takes in no TypeScript and reports nothing.
  if (summary.totalCruised === 0 && values.whole) throw new Error('dependency-cruiser took in no module');
  return summary.violations
    .filter(({ rule }) => rule.severity === 'error' || rule.severity === 'warn')
    .map(({ rule, from, to }) => ({
      level: 'diagnostic',
      file: from,
      line: lineOf(
        from,
        modules.find(({ source }) => source === from)?.dependencies.find(({ resolved }) => resolved === to)?.module,
      ),
      message: `${rule.name}: ${from}${to === from ? '' : ` -> ${to}`}`,
      mild: rule.severity === 'warn',
    }));
}

async function cycles(): Promise<Failure[]> {
  const alias = Object.fromEntries(
    (values.alias ?? []).map((pair) => [`${pair.split('=')[0]}$`, resolve(pair.slice(pair.indexOf('=') + 1))]),
  );
  const { modules } = await run(
    { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: 'specify', skipAnalysisNotInRules: true },
    { alias },
  );
  if (modules.length === 0) throw new Error('dependency-cruiser took in no module');
  return cyclesAmong(modules, loadsAtOnce);
}

/** An import that is erased, or that waits until it is needed, cannot leave a module half loaded. */
const loadsAtOnce = (dependency: IDependency): boolean =>
  !dependency.dynamic &&
  !dependency.preCompilationOnly &&
  !dependency.dependencyTypes.some((type) => /^type-|^triple-slash|^jsdoc/.test(type));

/** The cycles that the given files are on, along the edges that count. */
function cyclesAmong(modules: IModule[], counts: (dependency: IDependency, from: string) => boolean): Failure[] {
  const edges = new Map(modules.map(({ source, dependencies }) => [source, dependencies.filter((each) => counts(each, source))]));
  const routesFrom = (start: string): Map<string, string[]> => {
    const routes = new Map((edges.get(start) ?? []).map(({ resolved }) => [resolved, [start, resolved]]));
    for (const [file, route] of routes)
      for (const { resolved } of edges.get(file) ?? []) if (!routes.has(resolved)) routes.set(resolved, [...route, resolved]);
    return routes;
  };
  const found: Failure[] = [];
  for (const file of paths) {
    const routes = routesFrom(file);
    const cycle = routes.get(file);
    if (!cycle || found.some(({ members }) => members!.includes(file))) continue;
    const members = new Set([file]);
    for (const member of members)
      for (const other of routes.keys()) if (edges.get(other)?.some(({ resolved }) => resolved === member)) members.add(other);
    const line = lineOf(file, edges.get(file)!.find(({ resolved }) => resolved === cycle[1])!.module);
    found.push({ level: 'diagnostic', file, line, message: `Import cycle: ${cycle.join(' -> ')}`, members: [...members] });
  }
  return found;
}

/** `define([...])` loads its list at once, and `require([...])` only later. */
function isDefinedWith(dependency: IDependency, from: string): boolean {
  if (!dependency.dependencyTypes.includes('amd-define')) return false;
  const lists = readFileSync(from, 'utf8').match(/\bdefine\s*\([^[)]*\[[^\]]*\]/g) ?? [];
  return lists.some((list) => list.split(/['"]/).includes(dependency.module));
}

const packageOf = ({ resolved }: IDependency): string | undefined =>
  /^(?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/.][^/]*)/.exec(resolved)?.[1];

/** The packages that the manifests in a folder and above it declare, with their own names. */
function declaredFrom(folder: string): string[] {
  const above = folder === '.' ? [] : declaredFrom(dirname(folder));
  try {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<string, object> & { name: string };
    const fields = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
    return [manifest.name, ...fields.flatMap((field) => Object.keys(manifest[field] ?? {})), ...above];
  } catch {
    return above;
  }
}

function undeclaredIn({ source, dependencies }: IModule): Failure[] {
  // The import index judges a package that the file imports by its name.
  const named = dependencies.filter((each) => `${each.module}/`.startsWith(`${packageOf(each)}/`));
  const settled = new Set([...declaredFrom(dirname(source)), ...named.map(packageOf)]);
  const found: Failure[] = [];
  for (const dependency of dependencies) {
    const name = packageOf(dependency);
    if (name === undefined || settled.has(name)) continue;
    settled.add(name);
    found.push({
      level: 'diagnostic',
      file: source,
      line: lineOf(source, dependency.module),
      message: `'${dependency.module}' leads to the package ${name}, which no manifest declares for ${source}.`,
      undeclared: true,
    });
  }
  return found;
}

/** These only warn, as a loader's or a bundler's own configuration may send such an import elsewhere. */
async function beyondIndex(): Promise<Failure[]> {
  // Through the TypeScript parser it would see no AMD. Links are kept, so that a package has the name that it is installed under.
  const { modules } = await run(
    { doNotFollow: { path: 'node_modules' }, preserveSymlinks: true, skipAnalysisNotInRules: true },
    { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  );
  const undeclared = modules.filter(({ source }) => paths.includes(source)).flatMap(undeclaredIn);
  return [...undeclared, ...cyclesAmong(modules, isDefinedWith)].map((failure) => ({ ...failure, mild: true }));
}

const failures = await (values.config ? byRules(values.config) : values['beyond-index'] ? beyondIndex() : cycles());
for (const { file, line, message } of failures) console.log(`${file}:${line} ${message}`);
if (process.env.OGUARD_REPORT) writeFileSync(process.env.OGUARD_REPORT, JSON.stringify(failures));
process.exitCode = failures.length > 0 ? 1 : 0;
