import type { Command, PolicyCheck, PolicyFile } from '@oguard/model';
import {
  blankCommand,
  commandsIn,
  DEFAULT_TIMEOUT_SECONDS,
  wholeCommand,
  type CommandContext,
  type Discovered,
  type Findings,
} from './commands.ts';
import { dangerOf } from './programs.ts';
import { segmentsOf } from './script.ts';
import { NO_INPUTS, type Target } from './targets.ts';

function withSettings(command: Command, check: PolicyCheck): Command {
  return {
    ...command,
    timeoutSeconds: check.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    when: check.when,
    requires: check.requires,
    noBaseline: check.baseline === false,
    serial: check.serial ?? command.serial,
  };
}

/** What the policy puts in place of a discovered kind. A known runner in it is still pointed at chosen files. */
export function overrideOf(
  kind: Discovered,
  check: PolicyCheck,
  scripts: Record<string, string>,
  context: CommandContext,
): Findings {
  const segments = segmentsOf(check.command, { cwd: '.', env: {}, scripts, trail: [`policy ${kind}`] });
  const target: Target = { name: kind, origin: 'policy', segments, needs: [], inputs: NO_INPUTS, outputs: [], envFiles: [] };
  const found = commandsIn(kind, target, true, context);
  const understood = found.commands.length > 0 && found.commands.every((command) => command.tool !== 'other');
  const asWritten = [blankCommand(`${kind}:${context.project.name}`, kind, context.project, check.command, 'policy')];
  const commands = (understood ? found.commands : asWritten).map((command) => withSettings(command, check));
  return { commands, preparations: understood ? found.preparations : [], refused: [] };
}

/** The commands that a contract may name: the policy's checks, then the root's scripts. */
export function namedCommands(
  policy: PolicyFile,
  scripts: Record<string, string>,
  context: CommandContext,
): Record<string, Command> {
  const named: Record<string, Command> = {};
  for (const name of Object.keys(scripts)) {
    const target = context.target(name);
    if (target?.segments.length && !target.segments.some(dangerOf))
      named[name] = { ...wholeCommand(name, 'command', target, target.segments, context), when: 'final' };
  }
  for (const [name, check] of Object.entries(policy.checks ?? {})) {
    named[name] = withSettings(blankCommand(name, 'command', context.project, check.command, 'policy'), check);
  }
  // These names stand for the checks of their kind.
  for (const kind of ['test', 'typecheck', 'lint']) delete named[kind];
  return named;
}
