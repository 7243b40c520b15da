// Bun cannot be asked for its test files, so its rules are applied here.
import { join, posix, relative, resolve, sep } from 'node:path';
import type { Command } from '@oguard/model';
import { statsOf } from '@oguard/os';
import { matcher } from '@oguard/util';
import picomatch from 'picomatch';
import { filesBelow } from '../../checks/tests/files-on-disk.ts';
import type { Layout, Place } from '../../checks/tests/layout.ts';
import { splitArguments } from '../arguments.ts';
import { bunfigPath, readBunfig } from './bunfig.ts';
import { BUN_TEST, isPath } from './flags.ts';

const TEST_NAME = /[._](test|spec)\.([cm]?[jt]s|[jt]sx)$/i;
const ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '/index.ts', '/index.js'];

const listOf = (value: string | string[] | undefined): string[] => [value ?? []].flat();

export function bunTestLayout({ dir }: Place, command: Command): Layout {
  const cwd = join(dir, command.cwd);
  const { flags, positionals, valuesOf } = splitArguments(command.args, BUN_TEST);
  const { preload, test = {} } = readBunfig(cwd, command.args);
  const fromCwd = (path: string): string => relative(cwd, path).replaceAll(sep, '/');

  const byFlag = valuesOf(/^--path-ignore-patterns$/);
  const ignored = (byFlag.length > 0 ? byFlag : listOf(test.pathIgnorePatterns)).flatMap((glob) =>
    glob.includes('/') ? glob : `**/${glob}`,
  );
  const isIgnored = matcher(ignored);
  const filters = positionals.flatMap((word) => (command.patterns?.includes(word) ? expanded(word, cwd, fromCwd) : word));
  const tests = testsFor(filters, cwd, resolve(cwd, test.root ?? '.'), fromCwd).filter((path) => !isIgnored(fromCwd(path)));

  const preloads = [...valuesOf(/^(-r|--(preload|require|import))$/), ...listOf(test.preload ?? preload)];
  const filesOf = (path: string): string[] => ENDINGS.map((ending) => resolve(cwd, path) + ending);
  // A package may register a plugin. What the repository's own files do, their text shows.
  const foreign = preloads.find(
    (path) => !filesOf(path).some((file) => !file.includes('node_modules') && statsOf(file)?.isFile()),
  );
  const has = (flag: RegExp): boolean => flags.some((word) => flag.test(word));
  const isParallel = has(/^--parallel(=|$)/);
  const runsInOneProcess = has(/^--no-isolate$/) || !(isParallel || has(/^--isolate$/) || test.isolate === true);
  return {
    tests,
    configFiles: [posix.join(command.cwd, bunfigPath(command.args))],
    setup: [{ files: preloads.flatMap(filesOf) }],
    aliases: [],
    conditions: ['bun', ...valuesOf(/^--conditions$/).flatMap((value) => value.split(','))],
    addsInputs: foreign && `the preloaded module ${foreign}`,
    coverage: { enabled: test.coverage === true, hasThresholds: test.coverageThreshold !== undefined },
    runsInOneProcess,
    sequential: !isParallel,
  };
}

/** One filter that starts like a path makes paths of them all. Otherwise each is a text that a file's path must hold. */
function testsFor(filters: string[], cwd: string, root: string, fromCwd: (path: string) => string): string[] {
  const below = (folder: string): string[] =>
    filesBelow(folder, (name) => !name.startsWith('.')).filter((path) => TEST_NAME.test(path));
  if (filters.some(isPath))
    return filters.map((filter) => resolve(cwd, filter)).flatMap((path) => (statsOf(path)?.isFile() ? path : below(path)));
  return below(root).filter((path) => filters.length === 0 || filters.some((filter) => fromCwd(path).includes(filter)));
}

/** As the shell would, to which `**` is `*`. A pattern that matches nothing stays. */
function expanded(pattern: string, cwd: string, fromCwd: (path: string) => string): string[] {
  const start = /^(\.\.?\/)*/.exec(pattern)![0];
  const matches = picomatch(posix.normalize(pattern).replace(/\*+/g, '*').replace(/\/$/, ''));
  const withFolders = (path: string): string[] => path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'));
  const paths = new Set(filesBelow(resolve(cwd, start), () => true).flatMap((path) => withFolders(fromCwd(path))));
  const found = [...paths].filter((path) => matches(path));
  return found.length > 0 ? found.map((path) => (start ? `./${path}` : path)) : [pattern];
}
