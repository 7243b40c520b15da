// Playwright lists tests only by loading every file, and lists none if one does not load. So it is asked for its config alone.
import { join, sep } from 'node:path';
import type { Command } from '@oguard/model';
import { assetsDir } from '@oguard/os';
import { memoize, shellJoin, unique } from '@oguard/util';
import picomatch from 'picomatch';
import { filesBelow } from '../../checks/tests/files-on-disk.ts';
import { askRunner, type Layout, type Place } from '../../checks/tests/layout.ts';
import { playwrightArguments } from './flags.ts';
import { supportersOf, type ProjectLinks } from './projects.ts';

/** A glob, or a regular expression. */
export type Pattern = string | { source: string; flags: string };

export interface Answer {
  configFile: string | undefined;
  globalHooks: string[];
  hasServer: boolean;
  projects: (ProjectLinks & { testDir: string; testMatch: Pattern[]; testIgnore: Pattern[] })[];
}

const NO_FILE = '^no file$';

export async function playwrightLayout(place: Place, command: Command): Promise<Layout> {
  const { flags } = playwrightArguments(command.args);
  const reporter = `--reporter=${join(assetsDir(), 'playwright-layout.mjs')}`;
  const words = [...command.launcher, NO_FILE, ...flags, '--list', '--no-deps', '--pass-with-no-tests', reporter];
  const line = `OGUARD_REPORT=$OGUARD_OUT/config.json PWTEST_CACHE_DIR=$OGUARD_OUT/cache ${shellJoin(words)}`;
  const [answer] = await askRunner(place, command, line, ['config.json']);
  return layoutFrom(answer as Answer, command);
}

export function layoutFrom({ configFile, globalHooks, hasServer, projects }: Answer, command: Command): Layout {
  const { positionals, valuesOf } = playwrightArguments(command.args);
  const below = memoize((folder: string) => filesBelow(folder, () => true).filter((path) => /\.[cm]?[jt]sx?$/.test(path)));
  const filesOf = memoize(({ testDir, testMatch, testIgnore }: Answer['projects'][number]) => {
    const [matches, isIgnored] = [matcherOf(testMatch), matcherOf(testIgnore)];
    return below(testDir).filter((path) => matches(path) && !isIgnored(path));
  });
  const names = valuesOf(/^--project$/).map((name) => new RegExp(`^${name.split('*').map(escaped).join('.*')}$`, 'i'));
  const chosen = projects.filter(({ name }) => names.length === 0 || names.some((pattern) => pattern.test(name)));
  const isWanted = positionals.length === 0 ? () => true : matcherOf(positionals.map((word) => filterOf(word, command)));

  const suites = chosen.map((project) => {
    const supporters = supportersOf(project.name, projects);
    const support = projects.filter(({ name }) => supporters.includes(name)).flatMap(filesOf);
    return { tests: filesOf(project).filter(isWanted), files: [...globalHooks, ...support] };
  });
  return {
    tests: unique(suites.flatMap(({ tests }) => tests)),
    configFiles: configFile ? [configFile] : [],
    setup: suites,
    aliases: [],
    conditions: [],
    startsApp: hasServer || globalHooks.length > 0,
    // Two runs would meet on the server's port, and it spreads one over its own workers.
    sequential: true,
  };
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A word of the command line is a regular expression, which a line number may follow, unless the shell has expanded it. */
function filterOf(word: string, { patterns = [] }: Command): Pattern {
  if (patterns.includes(word)) return word.replace(/^\.\//, '').replace(/\/\*$/, '/**');
  const [, source, flags] = /^\/(.*)\/([gi]*)$/.exec(word) ?? [];
  return { source: source ?? word.replace(/(:\d+){1,2}$/, ''), flags: flags ?? 'i' };
}

/** As in Playwright, a glob may match at any depth and in any case, and every pattern sees the absolute path. */
function matcherOf(patterns: Pattern[]): (path: string) => boolean {
  const tests = patterns.map((pattern): ((path: string) => boolean) => {
    if (typeof pattern !== 'string') return (path) => new RegExp(pattern.source, pattern.flags).test(path);
    const matches = picomatch(`**/${pattern.replace(/^(\*\*)?\//, '')}`, { dot: true, nocase: true });
    return (path) => matches(path.replace(/^\//, ''));
  });
  return (path) => tests.some((test) => test(path.replaceAll(sep, '/')));
}
