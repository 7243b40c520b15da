// Runs the command line, and prints whatever goes wrong as one error.
import { CommanderError } from 'commander';
import { packageVersion } from '@oguard/os';
import { choose, GuardError } from '@oguard/util';
import { prepareOutput, showError } from './output.ts';
import { createProgram } from './program.ts';

async function main(): Promise<void> {
  const program = createProgram(packageVersion());
  await prepareOutput();
  await program.parseAsync();
}

function usageError({ code, message }: CommanderError): GuardError {
  const [problem = '', suggestion] = message.replace(/^error: /, '').split('\n');
  const [, given, choices] = /argument '(.*)' is invalid\. Allowed choices are (.*)\.$/.exec(problem) ?? [];
  if (given && choices) return new GuardError('usage', problem, choose(given, choices.split(', ')));
  return new GuardError(
    'usage',
    code === 'commander.help' ? 'No command was given.' : problem,
    suggestion?.replace(/^\(|\)$/g, '') ?? 'Run `oguard --help`, or `oguard COMMAND --help`.',
  );
}

// A reader that stops early, such as `head`, is no fault.
process.stdout.on('error', () => {});

/** Resolves when the command has printed its answer. */
export const finished: Promise<void> = main().catch(async (error: unknown) => {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  if (process.env.OGUARD_DEBUG) console.error(error);
  process.exitCode = 1;
  await showError(error instanceof CommanderError ? usageError(error) : error);
});
