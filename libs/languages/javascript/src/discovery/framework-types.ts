// A framework writes ignored types for its routes and content when it builds or serves. A change outdates them.
import { blankCommand } from '@oguard/common';
import type { Command } from '@oguard/model';
import { commandsIn } from '@oguard/shell';
import { shellJoin } from '@oguard/util';
import type { CommandContext } from './commands.ts';

/** `file` is installed only by versions that have the command. `flags` are those of a build that tell the generator where the app is. */
const TYPE_GENERATORS = [
  { program: 'next', command: 'typegen', file: 'next/dist/cli/next-typegen.js', flags: [] },
  { program: 'react-router', command: 'typegen', file: '@react-router/dev', flags: ['--config', '-c'] },
  { program: 'astro', command: 'sync', file: 'astro', flags: ['--root', '--config'] },
];

/** The framework's own type generator, unless it is among those that the scripts gave. `names` are the project's scripts and targets. */
export function frameworkGenerators(
  names: string[],
  context: CommandContext,
  declared: Command[],
  isInstalled: (file: string) => boolean,
): Command[] {
  const { project } = context;
  return TYPE_GENERATORS.filter(({ file }) => isInstalled(file)).flatMap(({ program, command, flags }) => {
    if (declared.some(({ line }) => line.includes(`${program} ${command}`))) return [];
    const start = names
      .flatMap((name) => context.target(name)?.segments ?? [])
      .filter(({ cwd, text }) => cwd === project.root && text.includes(program))
      .flatMap(({ text }) => commandsIn(text))
      .find((call) => call.program === program && /^(build|dev)$/.test(call.args[0] ?? ''));
    if (!start) return [];
    const line = shellJoin([program, command, ...placeIn(start.args.slice(1), flags)]);
    return {
      ...blankCommand(`framework-types:${project.name}#generate`, 'build', project, line, line),
      generates: 'anywhere',
    };
  });
}

/** The app's folder, if it comes first, and those flags with their values. */
const placeIn = (args: string[], flags: string[]): string[] =>
  args.filter(
    (arg, index) =>
      (index === 0 && !arg.startsWith('-')) || flags.includes(arg.split('=')[0]!) || flags.includes(args[index - 1] ?? ''),
  );
