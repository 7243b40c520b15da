// Which of final mode's checks may run unasked, while the agent thinks.
import type { PlannedCheck } from '@oguard/model';

/** The linters whose command lines the guard knows. A flag that makes one write is taken out, or has it run in a copy. */
const KNOWN_LINTERS = ['eslint', 'oxlint', 'biome'];

/**
 * Only what a fast check might run too, and what cannot get in the way of the agent's own commands: no build, no second
 * suite, and no suite that needs a service or the machine to itself. `mainCommands` are the ids of the projects' own.
 */
export function mayRunAhead(check: PlannedCheck, mainCommands: ReadonlySet<string>): boolean {
  const { command, suite, files, builds, obstacle, reuse } = check;
  if (obstacle || reuse || builds.length > 0 || !mainCommands.has(command.id)) return false;
  if (command.when || command.requires || command.serial || command.provided || command.noBaseline) return false;
  if (command.kind === 'test') return files.length > 0 && suite?.sequential === false && !suite.doubt;
  if (command.kind === 'typecheck') return ['tsc', 'ngc'].includes(command.tool) && command.args.includes('--noEmit');
  return command.kind === 'lint' && KNOWN_LINTERS.includes(command.tool);
}
