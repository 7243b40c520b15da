// Loads the repository's own Vitest (1 to 4) far enough to resolve its config, and runs no test.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Alias } from '@oguard/model';
import type { Layout } from '../../tests/layout.ts';

interface ViteConfig {
  configFile?: string;
  configFileDependencies: string[];
  resolve: { alias: { find: string | RegExp; replacement: string }[]; conditions: string[] };
  ssr: { resolve?: { conditions?: string[] } };
  environments?: object;
}

interface Project {
  config: Record<string, unknown> & {
    root: string;
    includeSource?: string[];
    poolOptions?: Record<string, { singleThread?: boolean; singleFork?: boolean }>;
  };
  vite?: { config: ViteConfig };
  server: { config: ViteConfig };
}

type Spec = { project: Project; moduleId: string } | [Project, string];

interface Vitest extends Project {
  projects: Project[];
  globTestSpecifications?(filters: string[]): Promise<Spec[]>;
  globTestFiles(filters: string[]): Promise<Spec[]>;
}

interface Api {
  parseCLI(argv: string[]): { filter: string[]; options: Record<string, unknown> };
  createVitest(mode: 'test', options: object): Promise<Vitest>;
}

const [out, ...args] = process.argv.slice(2);
const manifestPath = createRequire(join(process.cwd(), 'package.json')).resolve('vitest/package.json');
const entry = (JSON.parse(readFileSync(manifestPath, 'utf8')) as { exports: Record<string, { default: string }> }).exports[
  './node'
]!.default;
const api = (await import(pathToFileURL(join(dirname(manifestPath), entry)).href)) as Api;

Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
const { filter, options } = api.parseCLI(['vitest', 'run', ...args]);
const { exclude: cliExclude, typecheck, ...rest } = options;
const vitest = await api.createVitest('test', {
  ...rest,
  ...(cliExclude ? { cliExclude: [cliExclude].flat() } : {}),
  ...(typecheck === undefined
    ? {}
    : { typecheck: typeof typecheck === 'object' ? { enabled: true, ...typecheck } : { enabled: typecheck } }),
  watch: false,
  api: false,
  coverage: { enabled: false },
});
const found = await (vitest.globTestSpecifications?.(filter) ?? vitest.globTestFiles(filter));
const specs = found.map((spec) => ('moduleId' in spec ? spec : { project: spec[0], moduleId: spec[1] }));

const viteOf = (project: Project): ViteConfig => (project.vite ?? project.server).config;
const configsOf = (project: Project): string[] =>
  [viteOf(project).configFile ?? [], viteOf(project).configFileDependencies].flat();
const loadedBy = ({ config }: Project): string[] =>
  ['setupFiles', 'globalSetup', 'snapshotSerializers', 'snapshotEnvironment', 'environment', 'runner', 'diff']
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

const isSequential = ({ config }: Project): boolean =>
  config.fileParallelism === false ||
  [config.globalSetup ?? []].flat().length > 0 ||
  Object.values(config.poolOptions ?? {}).some((pool) => pool.singleThread ?? pool.singleFork) ||
  Number(config.maxWorkers) === 1;

const { projects } = vitest;
const lists = readdirSync(vitest.config.root).filter((name) => /^vitest\.(workspace|projects)\./.test(name));
const layout: Layout = {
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
  sequential: [vitest, ...projects].some(isSequential),
  byContent: projects.some((project) => project.config.includeSource?.length),
};
writeFileSync(out!, JSON.stringify(layout));
process.exit(0);
