import { posix } from 'node:path';
import { pathFrom } from '@oguard/os';
import { runnerFlags, wordsOfOption, type Executor } from '../executor.ts';

const OWN = /^(configFile|config|testFiles|reportsDirectory|runMode|reporters?|coverage|passWithNoTests|update|watch|ui)$/;

export const vitestExecutor: Executor = (options, root, has) => {
  // The executor prefers Vite's config, where Vitest would prefer its own.
  const found = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts']
    .flatMap((extension) => ['vite', 'vitest'].map((name) => posix.join(root, `${name}.config.${extension}`)))
    .find(has);
  const inProject = (path: string): string => pathFrom(root, path);
  const config = wordsOfOption(options.configFile ?? options.config ?? found).flatMap((path) => ['--config', inProject(path)]);
  const filters = wordsOfOption(options.testFiles).map((filter) => (filter.startsWith(`${root}/`) ? inProject(filter) : filter));
  const mode = options.runMode === 'benchmark' ? 'bench' : 'run';
  return { cwd: root, words: ['vitest', mode, ...config, ...filters, ...runnerFlags(options, OWN)] };
};
