// Nx's test and lint executors as the commands that they amount to, so that those can be pointed at chosen files.
import { posix } from 'node:path';
import { pathFrom } from '@oguard/os';

type Options = Record<string, unknown>;
type Has = (path: string) => boolean;

interface ToolCommand {
  cwd: string;
  words: string[];
  env?: Record<string, string>;
}

const listed = (value: unknown): string[] =>
  [value].flat().flatMap((each) => (typeof each === 'string' || typeof each === 'number' ? String(each) : []));

/** Both runners' executors hand on whatever options they do not know. */
function flagsBut(own: RegExp, options: Options): string[] {
  return Object.entries(options)
    .filter(([name]) => !own.test(name))
    .flatMap(([name, value]) =>
      typeof value === 'boolean' ? (value ? `--${name}` : `--no-${name}`) : listed(value).map((each) => `--${name}=${each}`),
    );
}

const coverageFlag = ({ codeCoverage, coverage }: Options): string[] =>
  (codeCoverage ?? coverage) === true ? ['--coverage'] : [];

function jest(options: Options): ToolCommand {
  const own =
    /^(jestConfig|config|testFile|tsConfig|setupFile|codeCoverage|coverage\w*|clearCache|showConfig|findRelatedTests|onlyChanged|changedSince|passWithNoTests|updateSnapshot|watch(All)?|ci|colors?|json|outputFile|reporters)$/;
  const config = listed(options.jestConfig).flatMap((path) => ['--config', path]);
  // Flags go last, since one that takes a list would take the file too.
  return {
    cwd: '.',
    words: ['jest', ...config, ...listed(options.testFile), ...coverageFlag(options), ...flagsBut(own, options)],
    // The executor has ts-node load a config as CommonJS, whatever the workspace's tsconfig says.
    env: /\.c?ts$/.test(config[1] ?? '')
      ? { TS_NODE_COMPILER_OPTIONS: '{"moduleResolution":"Node10","module":"commonjs","customConditions":null}' }
      : {},
  };
}

function vitest(options: Options, root: string, has: Has): ToolCommand {
  const own = /^(configFile|config|testFiles|reportsDirectory|runMode|reporters?|coverage|passWithNoTests|update|watch|ui)$/;
  // The executor prefers Vite's config, where Vitest would prefer its own.
  const found = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts']
    .flatMap((extension) => ['vite', 'vitest'].map((name) => posix.join(root, `${name}.config.${extension}`)))
    .find(has);
  const inProject = (path: string): string => pathFrom(root, path);
  const config = listed(options.configFile ?? options.config ?? found).flatMap((path) => ['--config', inProject(path)]);
  const filters = listed(options.testFiles).map((filter) => (filter.startsWith(`${root}/`) ? inProject(filter) : filter));
  const mode = options.runMode === 'benchmark' ? 'bench' : 'run';
  return { cwd: root, words: ['vitest', mode, ...config, ...filters, ...coverageFlag(options), ...flagsBut(own, options)] };
}

const ESLINT_FLAGS = {
  maxWarnings: '--max-warnings',
  ignorePath: '--ignore-path',
  rulesdir: '--rulesdir',
  resolvePluginsRelativeTo: '--resolve-plugins-relative-to',
  suppressionsLocation: '--suppressions-location',
  reportUnusedDisableDirectives: '--report-unused-disable-directives-severity',
};

function eslint(options: Options, root: string, has: Has): ToolCommand {
  // The executor takes the flat config nearest the project, which ESLint 9 would not find from the root.
  const folders = root.split('/').map((_, cut, parts) => parts.slice(0, parts.length - cut).join('/'));
  const flat = folders
    .flatMap((folder) =>
      ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => posix.join(folder, `eslint.config.${extension}`)),
    )
    .find(has);
  const words = [
    'eslint',
    ...listed(options.eslintConfig ?? flat).flatMap((path) => ['--config', path]),
    ...Object.entries(ESLINT_FLAGS).flatMap(([name, flag]) =>
      listed(options[name])
        .filter((value) => value !== '-1')
        .flatMap((value) => [flag, value]),
    ),
    ...(options.quiet === true ? ['--quiet'] : []),
    ...(options.noEslintrc === true ? ['--no-eslintrc'] : []),
    ...listed(options.lintFilePatterns ?? root),
  ];
  return { cwd: '.', words };
}

export const TOOL_EXECUTORS: Record<string, ((options: Options, root: string, has: Has) => ToolCommand) | undefined> = {
  '@nx/jest:jest': jest,
  '@nx/vite:test': vitest,
  '@nx/vitest:test': vitest,
  '@nx/eslint:lint': eslint,
};
