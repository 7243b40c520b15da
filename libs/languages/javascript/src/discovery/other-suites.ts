// Suites beyond the main one. They may touch real services, so each runs only when something names it.
import { posix } from 'node:path';
import type { Command, OtherSuite } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { commandsIn, type CommandContext, type Findings } from './commands.ts';
import { isVariant, nameHas, purposeOf } from './script-names.ts';
import type { Target } from './targets.ts';

type Read = (path: string) => string | undefined;

export interface OtherSuites extends Pick<Findings, 'preparations' | 'refused'> {
  suites: OtherSuite[];
}

/** Two commands that differ only in these flags, and in the tool that measures their coverage, run the same tests. */
const REPORTING = / (?:-R|--(?:test-)?reporters?|--test-reporter-destination|--outputFile[\w.]*)[= ]\S+/g;
const INCIDENTAL =
  / (?:run|--(?:run|ci|silent|verbose|passWithNoTests|(?:no-)?colors?|(?:no-|check-|collect-?|experimental-test-)?coverage[\w.-]*)(?:=\S*)?)(?= |$)/gi;
const CALL_UNDER_COVERAGE = /^(?:npx )?(?:nyc|c8) (?:.* )?(?:npm|pnpm|yarn|bun) (?:run )?(\S+)$/;

const MEASURES = /coverage|\b(nyc|c8)\b/i;
const THRESHOLD = /threshold|check-?coverage|--100\b|["']100["']\s*:|--test-coverage-(lines|branches|functions)/i;
const CONFIGS = [
  'package.json',
  ...['.nycrc', '.c8rc'].flatMap((name) => [name, `${name}.json`, `${name}.yml`, `${name}.yaml`]),
  ...['vite', 'vitest', 'jest', 'nyc', 'c8'].flatMap((name) =>
    ['js', 'cjs', 'mjs', 'ts', 'mts', 'json'].map((end) => `${name}.config.${end}`),
  ),
];

function identityOf({ cwd, env, tool, launcher, args, line, coverage }: Command): string {
  const words = tool === 'other' ? line.replace(shellJoin(coverage?.wrapper ?? []), '') : shellJoin([...launcher, ...args]);
  return JSON.stringify([cwd, { ...env, CI: undefined }, ` ${words}`.replace(REPORTING, '').replace(INCIDENTAL, '').trim()]);
}

/** The command as it is written, if it may hold coverage to a threshold. It then checks more than its tests do. */
function thresholdOf({ cwd, line, coverage }: Command, read: Read): string | undefined {
  const written = coverage?.asWritten ?? line;
  if (!MEASURES.test(written)) return undefined;
  const mayApply = THRESHOLD.test(written) || CONFIGS.some((name) => THRESHOLD.test(read(posix.join(cwd, name)) ?? ''));
  return mayApply ? written : undefined;
}

/** `main` is what runs unasked. */
export function findOtherSuites(names: string[], main: Findings, context: CommandContext, read: Read): OtherSuites {
  const called = new Set(main.called);
  const found: OtherSuites = { suites: [], preparations: [], refused: [] };
  const earlier = [...main.commands];
  const isTwin = (command: Command): boolean => {
    const same = earlier.filter((other) => identityOf(other) === identityOf(command));
    if (same.length === 0 && !called.has(CALL_UNDER_COVERAGE.exec(command.line)?.[1] ?? '')) return false;
    const threshold = thresholdOf(command, read);
    return threshold === undefined || same.some((other) => thresholdOf(other, read) === threshold);
  };
  const isHook = (name: string): boolean => /^(pre|post)/.test(name) && names.includes(name.replace(/^(pre|post)/, ''));
  const targets = names
    .filter((name) => ['test', 'suite'].includes(purposeOf(name) ?? '') && !isVariant(name) && !isHook(name))
    .flatMap((name) => context.target(name) ?? []);
  // A script that only calls the others comes after them, and so owns nothing.
  for (const target of targets.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    if (called.has(target.name)) continue;
    const { commands, preparations, refused } = commandsIn('test', target, true, context);
    const own = commands.filter((command) => !isTwin(command));
    if (commands.length === 0 && !nameHas(target.name, /^(u|snapshots?)$/)) found.refused.push(...refused);
    if (own.length === 0) continue;
    earlier.push(...own);
    const id = `${target.name}:${context.project.name}`;
    found.preparations.push(...preparations);
    found.suites.push({
      id,
      name: target.name,
      commands: own.map((command, index) => ({ ...command, id: index > 0 ? `${id}#${index + 1}` : id })),
    });
  }
  return found;
}

const depthOf = ({ segments }: Target): number => Math.max(0, ...segments.map(({ trail }) => trail.length));
