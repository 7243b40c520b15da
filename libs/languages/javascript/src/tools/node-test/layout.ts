import { join, posix } from 'node:path';
import { ignoredIn, worktreeAround } from '@oguard/git';
import type { Command } from '@oguard/model';
import { namesIn, pathFrom, statsOf } from '@oguard/os';
import { isBuildFolder, isInside, matcher } from '@oguard/util';
import type { Layout, Place } from '../../checks/tests/layout.ts';
import { splitArguments } from '../arguments.ts';
import { NODE_TEST } from './flags.ts';

/** Node's runner has no config to load, so its documented rules are applied here. */
export function nodeTestLayout({ dir, tree }: Place, command: Command): Promise<Layout> {
  const { positionals, valuesOf } = splitArguments(command.args, NODE_TEST);
  const stripsTypes =
    Boolean((process.features as { typescript?: unknown }).typescript) ||
    /\btsx\b|strip-types|transform-types/.test(command.line);
  const extension = stripsTypes ? /(?<!\.d)\.[cm]?[jt]s$/ : /\.[cm]?js$/;
  const byDefault = (path: string): boolean =>
    extension.test(path) && /(^|\/)(test\/|test(-[^/]+)?\.\w+$)|[._-]test\.\w+$/.test(path);

  const paths = [...tree.files.keys(), ...ignoredSources(dir, command.cwd)];
  const tests = (positionals.length > 0 ? positionals : ['.']).flatMap((positional) => {
    const pattern = posix.join(command.cwd, positional).replace(/\/$/, '');
    if (tree.files.has(pattern)) return [pattern];
    if (/[*?{[]/.test(positional)) return paths.filter(matcher([pattern])).filter((path) => /\.[cm]?[jt]sx?$/.test(path));
    return paths.filter((path) => isInside(path, pattern) && byDefault(pathFrom(command.cwd, path)));
  });
  const preloads = valuesOf(/^(-r|--(require|import|(experimental-)?loader|test-global-setup))$/);
  const loaded = preloads.map((path) => posix.join(command.cwd, path));
  // Any of them may hook Node's loader.
  const hook = preloads.find((name) => !/^(tsx|ts-node)(\/|$)/.test(name));
  return Promise.resolve({
    tests,
    configFiles: [],
    setup: [{ files: loaded.flatMap((path) => [path, `${path}.js`, `${path}.ts`]) }],
    aliases: [],
    addsInputs: hook && `the preloaded module ${hook}`,
    conditions: valuesOf(/^(-C|--conditions)$/),
    sequential: valuesOf(/^--test-concurrency$/)[0] === '1' || valuesOf(/^--test-global-setup$/).length > 0,
  });
}

/** Ignored files, such as generated tests. Node passes over packages and hidden folders, and a build holds copies of the tests. */
function ignoredSources(dir: string, cwd: string): string[] {
  const filesAt = (path: string): string[] => {
    if (/(^|\/)(node_modules|target|venv|\.[^/]*)$/.test(path) || isBuildFolder(path)) return [];
    if (!statsOf(join(dir, path))?.isDirectory()) return [path];
    return namesIn(join(dir, path)).flatMap((name) => filesAt(`${path}/${name}`));
  };
  return worktreeAround(dir) === dir ? ignoredIn(dir, cwd).flatMap((path) => filesAt(path.replace(/\/$/, ''))) : [];
}
