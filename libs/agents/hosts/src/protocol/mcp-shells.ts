import { optionalText, type Fields } from './fields.ts';

const RUNS_A_SHELL =
  /(^|_)(bash|shell|terminal|run_in_terminal|(run|exec|execute)_(shell_|terminal_)?(command|cmd)|start_process)$/i;

/** The command of a tool that is not the host's own, such as an MCP server's terminal. Only its name says what it is. */
export const commandOfOther = (name: string, input: Fields): string | undefined =>
  RUNS_A_SHELL.test(name) ? optionalText(input, 'command') : undefined;
