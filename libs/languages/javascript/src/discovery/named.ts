import { blankCommand, DISCOVERED_KINDS, isDiscoveredKind, nameOfCheck, NO_INPUTS, withSettings } from '@oguard/common';
import type { Command, OtherSuite, PolicyCheck, Provision } from '@oguard/model';
import { commandsIn, wholeCommand, type CommandContext, type Findings } from './commands.ts';
import { dangerOf } from './programs.ts';
import type { Discovered } from './script-names.ts';
import { joinSegments, segmentsOf } from './script.ts';
import type { Target } from './targets.ts';

/** What the policy puts in place of a discovered kind. A known runner in it is still pointed at chosen files. */
export function overrideOf(
  kind: Discovered,
  check: PolicyCheck,
  scripts: Record<string, string>,
  context: CommandContext,
): Findings {
  const segments = segmentsOf(check.command, { cwd: context.project.root, env: {}, scripts, trail: [`policy ${kind}`] });
  const target: Target = { name: kind, origin: 'policy', segments, needs: [], inputs: NO_INPUTS, outputs: [], envFiles: [] };
  const found = commandsIn(kind, target, true, context);
  const understood = found.commands.length > 0 && found.commands.every((command) => command.tool !== 'other');
  const asWritten = [blankCommand(`${kind}:${context.project.name}`, kind, context.project, check.command, 'policy')];
  const commands = (understood ? found.commands : asWritten).map((command) => withSettings(command, check));
  return { commands, preparations: understood ? found.preparations : [], refused: [], called: found.called };
}

/** The commands that a contract may name: the policy's checks, then the root's scripts. */
export function namedCommands(
  checks: Provision<'check'>[],
  scriptsIn: (folder: string) => Record<string, string>,
  context: CommandContext,
): Record<string, Command> {
  const named: Record<string, Command> = {};
  for (const name of Object.keys(scriptsIn('.'))) {
    const target = context.target(name);
    if (target?.segments.length && !target.segments.some(dangerOf))
      named[name] = { ...wholeCommand(name, 'command', target, target.segments, context), when: 'final' };
  }
  for (const provision of checks.filter(({ id }) => !isDiscoveredKind(id))) {
    const { check, from } = provision;
    // The global policy keeps a name that a module uses too.
    const name = nameOfCheck(provision, checks);
    const segments = segmentsOf(check.command, { cwd: from.folder, env: {}, scripts: scriptsIn(from.folder), trail: [] });
    const command = blankCommand(name, 'command', { name: context.project.name, root: from.folder }, check.command, 'policy');
    const expanded = segments.some(({ trail }) => trail.length > 0) ? joinSegments(segments, from.folder) : undefined;
    named[name] = withSettings({ ...command, expanded }, check);
  }
  // These names stand for the checks of their kind.
  for (const kind of DISCOVERED_KINDS) delete named[kind];
  return named;
}

/** Each suite beyond the main one, whole, under its id. */
export function namedSuites(suites: OtherSuite[], context: CommandContext): [string, Command][] {
  return suites.flatMap(({ id, name }): [string, Command][] => {
    const target = context.target(name)!;
    if (target.segments.some(dangerOf)) return [];
    return [[id, { ...wholeCommand(id, 'command', target, target.segments, context), when: 'final' }]];
  });
}
