// Loads Vitest far enough to resolve its config, and runs no test.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Alias } from '@oguard/model';
import type { Layout } from '../../../checks/tests/layout.ts';
import { createVitest, hasDom, serverOf, type Project, type ViteConfig } from '../instance.ts';
import { hasUnknownTransform, unknownPartOf } from '../pipeline.ts';

const [out, ...args] = process.argv.slice(2);
const { vitest, filter } = await createVitest(args, {});
const found = await (vitest.globTestSpecifications?.(filter) ?? vitest.globTestFiles(filter));
const specs = found.map((spec) => ('moduleId' in spec ? spec : { project: spec[0], moduleId: spec[1] }));

const viteOf = (project: Project): ViteConfig => serverOf(project).config;
const configsOf = (project: Project): string[] =>
  [viteOf(project).configFile ?? [], viteOf(project).configFileDependencies].flat();
/** These may be loaded before recording begins. */
const OUTSIDE_TESTS = ['globalSetup', 'snapshotEnvironment', 'environment', 'runner', 'snapshotSerializers', 'diff'];
const WITH_TESTS = ['setupFiles'];
const loadedBy = ({ config }: Project, options = [...WITH_TESTS, ...OUTSIDE_TESTS]): string[] =>
  options
    .flatMap((key) => config[key])
    .filter((path) => typeof path === 'string')
    .map((path) => (path.startsWith('.') ? join(config.root, path) : path));

function aliasesOf(project: Project): Alias[] {
  return viteOf(project)
    .resolve.alias.filter(({ replacement }) => typeof replacement === 'string' && !replacement.includes('/vite/dist/'))
    .map(({ find, replacement }) => ({
      pattern:
        typeof find === 'string' ? `^${find.replace(/[^\w/@-]/g, '\\$&')}${find.endsWith('/') ? '' : '(?=/|$)'}` : find.source,
      // To Vite, a path that starts with a slash may also be one from its root.
      replacements: replacement.startsWith('/') ? [replacement, project.config.root + replacement] : [replacement],
      whole: false,
    }));
}

function conditionsOf(project: Project): string[] {
  const config = viteOf(project);
  // From Vite 6 on, tests in Node's environment resolve as the server does.
  return config.environments && project.config.environment === 'node'
    ? (config.ssr.resolve?.conditions ?? [])
    : config.resolve.conditions;
}

const sharesModules = ({ config }: Project): boolean =>
  config.isolate === false || Object.values(config.poolOptions ?? {}).some((pool) => pool.isolate === false);

const hasGlobalSetup = ({ config }: Project): boolean => [config.globalSetup ?? []].flat().length > 0;

const isSequential = ({ config }: Project): boolean =>
  config.fileParallelism === false ||
  Object.values(config.poolOptions ?? {}).some((pool) => pool.singleThread ?? pool.singleFork) ||
  // Vitest 5 fills in a default, which is 1 on two cores.
  (Number(config.maxWorkers) === 1 && config.providedOptions?.maxWorkers !== false);

/** Each file runs in a Node process or thread of its own, so what it executes is its own doing. */
const isIsolated = ({ config }: Project): boolean =>
  config.isolate !== false &&
  /^(forks|threads|vmForks|vmThreads)$/.test(String(config.pool)) &&
  !config.browser?.enabled &&
  !config.poolMatchGlobs?.length &&
  !Object.values(config.poolOptions ?? {}).some((pool) => pool.singleThread || pool.singleFork || pool.isolate === false);

/** Vite's optimizer bundles its packages once, at the start, and they may be the workspace's own. */
const bundlesAhead = ({ config }: Project): boolean =>
  Object.values(config.deps?.optimizer ?? {}).some((each) => each?.enabled && each.include?.length);

const { projects } = vitest;
const all = [vitest, ...projects];
const outsideTests = all.flatMap((project) => loadedBy(project, OUTSIDE_TESTS));
const lists = readdirSync(vitest.config.root).filter((name) => /^vitest\.(workspace|projects)\./.test(name));
const { enabled = false, thresholds = {} } = vitest.config.coverage as {
  enabled?: boolean;
  thresholds?: { autoUpdate?: unknown };
};
const layout: Layout = {
  coverage: { enabled, hasThresholds: Object.keys(thresholds).length > 0, autoUpdate: Boolean(thresholds.autoUpdate) },
  tests: specs.map((spec) => spec.moduleId),
  configFiles: [
    ...configsOf(vitest),
    ...lists.map((name) => join(vitest.config.root, name)),
    ...[vitest.config.globalSetup ?? []].flat().map(String),
  ],
  setup: projects.map((project) => ({
    files: [...configsOf(project), ...loadedBy(project)],
    tests: specs.filter((spec) => spec.project === project).map((spec) => spec.moduleId),
  })),
  aliases: projects.flatMap(aliasesOf),
  conditions: projects.map(conditionsOf).reduce((common, own) => common.filter((condition) => own.includes(condition))),
  platforms: projects.flatMap((project) => viteOf(project).resolve.extensions.flatMap((each) => each.split('.').slice(1, -1))),
  sequential: all.some(isSequential) || all.some(hasGlobalSetup),
  sharesModules: projects.some(sharesModules),
  recorder: all.every(isIsolated)
    ? {
        setup: all.flatMap((project) => loadedBy(project, WITH_TESTS)).filter((path) => !outsideTests.includes(path)),
        loadsDom: projects.some(hasDom),
        barsReuse: all.some(
          (project) => project.config.typecheck?.enabled === true || hasUnknownTransform(project) || hasGlobalSetup(project),
        ),
      }
    : undefined,
  staysWarm: all.every(
    (project) =>
      isIsolated(project) &&
      !isSequential(project) &&
      !hasGlobalSetup(project) &&
      !project.config.typecheck?.enabled &&
      !bundlesAhead(project),
  ),
  addsInputs: all.map(unknownPartOf).find(Boolean),
  byContent: projects.some((project) => project.config.includeSource?.length),
};
writeFileSync(out!, JSON.stringify(layout));
process.exit(0);
