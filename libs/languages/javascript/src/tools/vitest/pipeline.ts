// Whether anything in a Vitest project can give a test inputs that its imports do not show.
import { readText } from '@oguard/os';
import { serverOf, type Project } from './instance.ts';

/** The plugins that Vite adds by itself. Others, such as `vite:vue`, use the same prefix. */
const VITES_OWN = new Set(
  `optimized-deps watch-package-data pre-alias modulepreload-polyfill bundled-dev-client-imports resolve resolve-dev
  resolve-builtin resolve-builtin:get-environment html-inline-proxy css css-post css-analysis oxc
  esbuild json wasm-helper wasm-fallback worker asset define
  build-html worker-import-meta-url asset-import-meta-url dynamic-import-vars import-glob client-inject import-analysis`
    .split(/\s+/)
    .map((name) => `vite:${name}`),
);

const isBuiltIn = (plugin: string): boolean => VITES_OWN.has(plugin) || /^(alias|vitest(:.+)?|builtin:.+)$/.test(plugin);

/** Plugins that compile or resolve, and do nothing else with a function's body. */
const PLAIN_PLUGINS = /^(vite:react\b.*|vite:vue|vite-tsconfig-paths|nx-(vite-ts-paths|copy-assets-plugin)|swc)$/;

const pluginsOf = (project: Project): { name?: string }[] =>
  (serverOf(project).config as unknown as { plugins: { name?: string }[] }).plugins;

/** The plugins for React and SWC run any others that their options name. */
const NESTED_PLUGINS = /\bbabel\s*:|babel-plugin-|swc[/-]plugin-/;

export function hasUnknownTransform(project: Project): boolean {
  const added = pluginsOf(project).filter(({ name = '' }) => !isBuiltIn(name));
  if (added.some(({ name = '' }) => !PLAIN_PLUGINS.test(name))) return true;
  const { configFile, configFileDependencies } = serverOf(project).config;
  const configs = added.length > 0 ? [configFile ?? [], configFileDependencies].flat() : [];
  return configs.some((path) => NESTED_PLUGINS.test(readText(path) ?? ''));
}

/** The first such part, in words for people. */
export function unknownPartOf(project: Project): string | undefined {
  const plugin = pluginsOf(project).find(({ name = '' }) => !isBuiltIn(name));
  if (plugin) return `the Vite plugin ${plugin.name ?? 'with no name'}`;
  const { environment, pool, runner, browser } = project.config;
  if (!/^(node|jsdom|happy-dom|edge-runtime)$/.test(String(environment))) return `the environment ${String(environment)}`;
  if (browser?.enabled || runner || !/^(forks|threads|vmForks|vmThreads)$/.test(String(pool))) return 'its pool or runner';
  const setup = [project.config.setupFiles, project.config.globalSetup].flat().map(String);
  return setup.some((path) => path.includes('node_modules')) ? 'a setup file of an installed package' : undefined;
}
