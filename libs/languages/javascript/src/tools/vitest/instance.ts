// The repository's own Vitest (1 to 5), inside a process of ours.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { turnCachesOff } from './caches.ts';
import { claimFolders } from './own-folders.ts';

export interface ViteConfig {
  configFile?: string;
  configFileDependencies: string[];
  resolve: { alias: { find: string | RegExp; replacement: string }[]; conditions: string[]; extensions: string[] };
  ssr: { resolve?: { conditions?: string[] } };
  environments?: object;
}

interface ModuleGraph {
  fileToModulesMap: Map<string, unknown>;
  onFileChange(file: string): void;
}

interface Server {
  config: ViteConfig;
  moduleGraph: ModuleGraph;
  environments?: Record<string, { moduleGraph: ModuleGraph }>;
}

export interface Project {
  config: Record<string, unknown> & {
    root: string;
    includeSource?: string[];
    poolOptions?: Record<string, { singleThread?: boolean; singleFork?: boolean; isolate?: boolean; execArgv?: string[] }>;
    browser?: { enabled?: boolean };
    typecheck?: { enabled?: boolean };
    deps?: { optimizer?: Record<string, { enabled?: boolean; include?: string[] } | undefined> };
    poolMatchGlobs?: unknown[];
    /** From Vitest 5 on: which options the repository set itself. */
    providedOptions?: { maxWorkers?: boolean };
  };
  vite?: Server;
  server: Server;
}

export type Spec = { project: Project; moduleId: string } | [Project, string];

export interface Vitest extends Project {
  projects: Project[];
  globTestSpecifications?(filters: string[]): Promise<Spec[]>;
  globTestFiles(filters: string[]): Promise<Spec[]>;
  start(filters: string[]): Promise<unknown>;
  cancelCurrentRun(reason: string): Promise<void>;
  state: Record<'idMap' | 'filesMap', Map<string, unknown>>;
}

interface Api {
  parseCLI(argv: string[]): { filter: string[]; options: Record<string, unknown> };
  createVitest(mode: 'test', options: object): Promise<Vitest>;
}

export const manifestPath = createRequire(join(process.cwd(), 'package.json')).resolve('vitest/package.json');

export const serverOf = (project: Project): Server => project.vite ?? project.server;

export const hasDom = ({ config }: Project): boolean => /^(jsdom|happy-dom)$/.test(String(config.environment));

/** Set up as `vitest run ARGS` would be. */
export async function createVitest(args: string[], overrides: object): Promise<{ vitest: Vitest; filter: string[] }> {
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
    ...overrides,
  });
  turnCachesOff(vitest);
  claimFolders(vitest);
  return { vitest, filter };
}
