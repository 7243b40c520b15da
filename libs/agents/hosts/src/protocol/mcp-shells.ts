import { optionalText, type Fields } from './fields.ts';

const RUNS_A_SHELL =
  /(^|[_:-])(bash|shell|terminal|run_in_terminal|(run|exec|execute)_(shell_|terminal_)?(command|cmd)|start_process)$/i;

/** A host puts the server's name before the tool's, each in its own way: `mcp__oguard__check`, `oguard_check`, `oguard-check`. */
const OF_THE_GUARD = /(?:^|[^a-z\d])(?:oguard|objective[-_]?guard)[^a-z\d]+(start|check|prove|amend|finish|status|explain)$/i;

export const isGuardTool = (name: string): boolean => OF_THE_GUARD.test(name);

/**
 * The command of a tool that is not the host's own, such as an MCP server's terminal. Only its name says what it is.
 * A tool of `oguard mcp` stands for the command of the same name.
 */
export function commandOfOther(name: string, input: Fields): string | undefined {
  const own = OF_THE_GUARD.exec(name)?.[1]?.toLowerCase();
  if (own) return `oguard ${own}${input.abandon === true ? ' --abandon' : ''}`;
  return RUNS_A_SHELL.test(name) ? optionalText(input, 'command') : undefined;
}
