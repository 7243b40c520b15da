// A framework's checker, where no script is named for it: as the first step of the build, or implied by the project's files.
import { posix } from 'node:path';
import { NO_INPUTS } from '@oguard/common';
import type { Command } from '@oguard/model';
import { foldersUpFrom } from '@oguard/util';
import type { ProjectView } from '../tools/descriptor.ts';
import { compilerOf, frameworkOf, TOOLS } from '../tools/table.ts';
import { commandsIn, type CommandContext, type Findings } from './commands.ts';
import { recognise } from './programs.ts';
import { segmentsOf, type Segment } from './script.ts';
import type { Target } from './targets.ts';

const NOTHING: Findings = { commands: [], preparations: [], refused: [] };

const checksIn = (target: Target, segments: Segment[], context: CommandContext): Findings =>
  commandsIn('typecheck', { ...target, name: 'framework', segments, outputs: [], nx: undefined }, true, context);

/** A project's type checks: those that its scripts declare, then the frameworks' own. `read` gives a file of the repository. */
export function withFrameworkChecks(
  declared: Findings,
  view: Omit<ProjectView, 'isUnchecked' | 'read'>,
  context: CommandContext,
  read: ProjectView['read'],
): Findings {
  const inBuild = checkersInBuild(declared.commands, context);
  const own = [...declared.commands, ...inBuild.commands];
  const implied = impliedCheckers(
    own,
    { ...view, isUnchecked: own.length === 0 && !view.isOnlyBase, read: (path) => read(posix.join(context.project.root, path)) },
    context,
  );
  return {
    ...declared,
    commands: [...own, ...implied.commands].map((command) => sparingSources(command, read)),
    preparations: [declared, inBuild, implied].flatMap(({ preparations }) => preparations),
  };
}

/** As in `astro check && astro build`. After any step but a sync or another checker, it is left to the build. */
function checkersInBuild(declared: Command[], context: CommandContext): Findings {
  const build = context.target('build');
  if (!build) return NOTHING;
  const syncs: Segment[] = [];
  for (const segment of build.segments) {
    const found = recognise(segment);
    if (compilerOf(found)?.emits === false && !segment.tolerated)
      return declared.some((each) => each.tool === found.tool) ? NOTHING : checksIn(build, [...syncs, segment], context);
    if (/^(svelte-kit|astro) sync( |$)/.test(found.launcher.join(' '))) syncs.push(segment);
    else if (found.role !== 'noise' && !(found.role === 'typecheck' && found.args.includes('--noEmit'))) break;
  }
  return NOTHING;
}

/** A project whose type checks are anything but plain `tsc` has said how it is to be checked. */
function impliedCheckers(declared: Command[], view: ProjectView, context: CommandContext): Findings {
  if (declared.some(({ tool }) => tool !== 'tsc')) return NOTHING;
  const lines = Object.keys(TOOLS).flatMap((tool) => frameworkOf({ tool })?.implied(view) ?? []);
  if (lines.length === 0) return NOTHING;
  const segments = segmentsOf(lines.join(' && '), { cwd: context.project.root, env: {}, scripts: {}, trail: [] });
  const target = {
    name: '',
    origin: "the framework's config",
    segments,
    needs: [],
    inputs: NO_INPUTS,
    outputs: [],
    envFiles: [],
  };
  const found = checksIn(target, segments, context);
  return { ...found, commands: found.commands.map((command) => ({ ...command, inferred: true })) };
}

/** A checker that generates types runs in a copy, unless git ignores where it puts them. */
function sparingSources(command: Command, read: (path: string) => string | undefined): Command {
  const folder = frameworkOf(command)?.generatesInto?.(command);
  if (folder === undefined) return command;
  const isIgnored = foldersUpFrom(command.cwd).some((above) => {
    const names = [folder, `**/${folder}`, `/${posix.relative(above, posix.join(command.cwd, folder))}`];
    const lines = read(posix.join(above, '.gitignore'))?.split('\n') ?? [];
    return lines
      .map((line) => line.trim().replace(/\/\**$/, ''))
      .some((line) => names.includes(line) || names.includes(`/${line}`));
  });
  const isCommitted = read(posix.join(command.cwd, folder, 'types.d.ts')) !== undefined;
  return isIgnored && !isCommitted ? command : { ...command, editsFiles: true };
}
