import { isAbsolute, join, posix } from 'node:path';
import type { Alias, Command } from '@oguard/model';
import { pathWithin, readText } from '@oguard/os';
import { baseName, isInside, shellJoin } from '@oguard/util';
import { askRunner, type Layout, type Place } from '../../checks/tests/layout.ts';
import { splitArguments } from '../arguments.ts';
import { JEST } from './flags.ts';
import { checksTypes, hasUnknownTransform, unknownPartOf, type Pipeline } from './pipeline.ts';
import { jestWords } from './provider.ts';

interface ProjectConfig extends Pipeline {
  rootDir: string;
  roots: string[];
  moduleNameMapper: [string, string | string[]][];
  modulePaths?: string[];
  moduleDirectories: string[];
  moduleFileExtensions: string[];
  haste?: { defaultPlatform?: string | null; platforms?: string[] };
  globalSetup?: string;
  globalTeardown?: string;
  runner: string;
  testRunner: string;
}

interface Shown {
  configs: ProjectConfig[];
  globalConfig: {
    globalSetup?: string;
    globalTeardown?: string;
    testResultsProcessor?: string;
    testSequencer: string;
    collectCoverage: boolean;
    coverageThreshold?: object;
  };
}

const BABEL_CONFIGS = ['.babelrc', ...['js', 'cjs', 'mjs', 'json'].flatMap((end) => [`babel.config.${end}`, `.babelrc.${end}`])];

export async function jestLayout(place: Place, command: Command): Promise<Layout> {
  const jest = `${shellJoin(jestWords(command, []))} --watchman=false`;
  const line = `${jest.replace(' --coverage=false', '')} --showConfig > $OGUARD_OUT/config.json & ${jest} --cacheDirectory=$OGUARD_OUT/cache --listTests --json > $OGUARD_OUT/tests.json; wait`;
  const [{ configs, globalConfig }, tests] = (await askRunner(place, command, line, ['config.json', 'tests.json'])) as [
    Shown,
    string[],
  ];
  const { valuesOf } = splitArguments(command.args, JEST);

  // Jest does not say which file its config came from.
  const candidates = [...place.tree.files.keys()].filter((path) => /^jest\.config\.\w+$/.test(baseName(path)));
  const at = (folder: string): string[] => candidates.filter((path) => posix.dirname(path) === folder);
  const named = valuesOf(/^(-c|--config)$/).map((path) => posix.join(command.cwd, path));
  const loadedBy = ({ moduleNameMapper: _mapped, ...config }: ProjectConfig): string[] => [
    ...pathsIn(config),
    ...babelFiles(place, pathWithin(place.dir, config.rootDir) ?? command.cwd),
    ...at(pathWithin(place.dir, config.rootDir) ?? ''),
  ];
  const wraps = configs[0]?.testRunner;
  const isUsual = ({ runner, testRunner }: ProjectConfig): boolean =>
    testRunner === wraps && /jest-circus/.test(wraps) && /jest-runner[\\/]/.test(runner);
  const babelConfigs = babelConfigsIn(place);
  const hasGlobalSetup = [globalConfig, ...configs].some((config) => config.globalSetup ?? config.globalTeardown);
  const recorder = {
    wraps: wraps!,
    setup: configs
      .flatMap(({ setupFilesAfterEnv = [] }) => setupFilesAfterEnv)
      .filter((path) => !configs.some(({ setupFiles }) => setupFiles?.includes(path))),
    checksTypes: configs.some(checksTypes),
    barsReuse: hasGlobalSetup || configs.some((config) => hasUnknownTransform(config, babelConfigs)),
  };
  return {
    recorder: wraps && configs.every(isUsual) && valuesOf(/^--test-?runner$/i).length === 0 ? recorder : undefined,
    tests,
    configFiles: [
      ...(named.length > 0 ? named : at(command.cwd)),
      ...pathsIn([globalConfig.globalSetup, globalConfig.globalTeardown]),
    ],
    setup: configs.map((config) => ({
      files: loadedBy(config),
      tests: tests.filter((test) => config.roots.some((root) => isInside(test, root))),
    })),
    staysWarm:
      configs.every((config) => isUsual(config) && !loadsOwnModule(config)) &&
      !hasGlobalSetup &&
      !globalConfig.testResultsProcessor &&
      /@jest[\\/]test-sequencer/.test(globalConfig.testSequencer),
    aliases: configs.flatMap(aliasesOf),
    conditions: [],
    coverage: {
      enabled: globalConfig.collectCoverage,
      hasThresholds: Object.keys(globalConfig.coverageThreshold ?? {}).length > 0,
    },
    addsInputs: configs.map((config) => unknownPartOf(config, babelConfigs.length > 0)).find(Boolean),
    platforms: configs.flatMap(({ haste, moduleFileExtensions }) => [
      ...(haste?.defaultPlatform ? [haste.defaultPlatform, 'native'] : []),
      ...moduleFileExtensions.flatMap((extension) => extension.split('.').slice(0, -1)),
    ]),
    sequential:
      valuesOf(/^(-i|--run-?in-?band)$/i).length > 0 ||
      valuesOf(/^(-w|--max-?workers)$/i)[0] === '1' ||
      [globalConfig, ...configs].some((config) => config.globalSetup),
  };
}

/** The repository's own environment or transformer may keep anything from one run to the next. */
const loadsOwnModule = ({ testEnvironment = '', transform = [] }: ProjectConfig): boolean =>
  [testEnvironment, ...transform.map(([, path]) => path)].some((path) => !path.includes('node_modules'));

/** Setup files, transforms, environments and resolvers all stand in the config as absolute paths. */
function pathsIn(value: unknown): string[] {
  if (typeof value === 'string') return isAbsolute(value) ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(pathsIn) : [];
}

/** The texts of its configs. Babel looks for one beside each file that it compiles, so one anywhere counts. */
const babelConfigsIn = ({ dir, tree }: Place): string[] =>
  [...tree.files.keys()].flatMap((path) => {
    const isOwn = /^(\.babelrc|babel\.config\.)/.test(baseName(path));
    const text = isOwn || baseName(path) === 'package.json' ? (readText(join(dir, path)) ?? '') : '';
    return isOwn || /"babel"\s*:\s*\{/.test(text) ? [text] : [];
  });

/** Babel's config, with the plug-ins and presets of the repository's own that it names. */
function babelFiles({ dir, tree }: Place, root: string): string[] {
  const configs = BABEL_CONFIGS.map((name) => posix.join(root, name)).filter((path) => tree.files.has(path));
  const named = configs.flatMap((path) =>
    Array.from((readText(join(dir, path)) ?? '').matchAll(/['"](\.\.?\/[^'"\n]+)['"]/g), (match) => posix.join(root, match[1]!)),
  );
  return [...configs, ...named.flatMap((path) => [path, `${path}.js`])];
}

function aliasesOf(config: ProjectConfig): Alias[] {
  const folders = [
    ...(config.modulePaths ?? []),
    ...config.moduleDirectories
      .filter((folder) => folder !== 'node_modules')
      .map((folder) => (isAbsolute(folder) ? folder : join(config.rootDir, folder))),
  ];
  return [
    ...config.moduleNameMapper.map(([pattern, replacements]) => ({ pattern, replacements: [replacements].flat(), whole: true })),
    ...folders.map((folder) => ({ pattern: '^([^.].*)$', replacements: [`${folder}/$1`], whole: true })),
  ];
}
