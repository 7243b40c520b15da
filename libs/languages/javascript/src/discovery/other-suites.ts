// Suites beyond the main one. They may touch real services, so each runs only when something names it.
import type { Command, OtherSuite } from '@oguard/model';
import { commandsIn, type CommandContext, type Findings } from './commands.ts';
import { isVariant, nameHas, purposeOf } from './script-names.ts';
import type { Target } from './targets.ts';

export interface OtherSuites extends Pick<Findings, 'preparations' | 'refused'> {
  suites: OtherSuite[];
}

/** Two commands that differ only in this run the same tests. */
const INCIDENTAL = /^(run|--(run|ci|silent|verbose|reporters?|passWithNoTests)(=.*)?)$/;

const identityOf = ({ cwd, env, tool, launcher, args, line, coverage }: Command): string =>
  JSON.stringify([cwd, env, coverage, tool === 'other' ? line : [...launcher, ...args].filter((word) => !INCIDENTAL.test(word))]);

/** `main` is what runs unasked. */
export function findOtherSuites(names: string[], main: Findings, context: CommandContext): OtherSuites {
  const called = new Set(main.called);
  const found: OtherSuites = { suites: [], preparations: [], refused: [] };
  const seen = new Set(main.commands.map(identityOf));
  const isHook = (name: string): boolean => /^(pre|post)/.test(name) && names.includes(name.replace(/^(pre|post)/, ''));
  const targets = names
    .filter((name) => ['test', 'suite'].includes(purposeOf(name) ?? '') && !isVariant(name) && !isHook(name))
    .flatMap((name) => context.target(name) ?? []);
  // A script that only calls the others comes after them, and so owns nothing.
  for (const target of targets.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    if (called.has(target.name)) continue;
    const { commands, preparations, refused } = commandsIn('test', target, true, context);
    const own = commands.filter((command) => !seen.has(identityOf(command)));
    if (commands.length === 0 && !nameHas(target.name, /^(u|snapshots?)$/)) found.refused.push(...refused);
    if (own.length === 0) continue;
    for (const command of own) seen.add(identityOf(command));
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
