import { posix } from 'node:path';
import { isInside, type Command } from '@oguard/model';
import { matcher, pathFrom } from '@oguard/system';
import { splitArguments } from '../arguments.ts';
import type { Layout, Place } from '../tests/layout.ts';
import { NODE_TEST } from './provider.ts';

/** Node's runner has no config to load, so its documented rules are applied here. */
export function nodeTestLayout({ tree }: Place, command: Command): Promise<Layout> {
  const { positionals, valuesOf } = splitArguments(command.args, NODE_TEST);
  const stripsTypes =
    Boolean((process.features as { typescript?: unknown }).typescript) ||
    /\btsx\b|strip-types|transform-types/.test(command.line);
  const extension = stripsTypes ? /(?<!\.d)\.[cm]?[jt]s$/ : /\.[cm]?js$/;
  const byDefault = (path: string): boolean =>
    extension.test(path) && /(^|\/)(test\/|test(-[^/]+)?\.\w+$)|[._-]test\.\w+$/.test(path);

  const paths = [...tree.files.keys()];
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
