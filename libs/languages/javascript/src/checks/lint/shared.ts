// What the linters' providers have in common.
import type { CodeError, Command } from '@oguard/model';
import { pathFrom } from '@oguard/os';
import { counted, shellQuote } from '@oguard/util';

const STATE = '.oguard/state';
const WARNINGS_SHOWN = 4;

/** The guard's state ignores itself by a nested .gitignore, which few linters read. */
export const isInState = (path: string): boolean => path.startsWith(`${STATE}/`);

/** Undefined for a command that runs in a folder below the root, and so does not come upon the state. */
export const stateFrom = ({ cwd }: Command): string | undefined => (cwd === '.' ? pathFrom(cwd, STATE) : undefined);

/** The words as shell text, with the patterns that the script left to the shell. */
export const asWritten = ({ patterns = [] }: Command, words: string[]): string =>
  words.map((word) => (patterns.includes(word) ? word : shellQuote(word))).join(' ');

/**
 * One failure for a whole budget of warnings. Lines that start with `at` are not compared with the baseline's,
 * so a budget that is missed there too is the same failure.
 */
export function overBudget(warnings: CodeError[]): { message: string } {
  const shown = warnings.slice(0, WARNINGS_SHOWN).map(({ file, line, message }) => `${file}:${line} ${message.split('\n')[0]}`);
  const rest = warnings.length - shown.length;
  const places = [...shown, ...(rest > 0 ? [counted(rest, 'other place')] : [])];
  return { message: ['There are more warnings than the command allows.', ...places.map((place) => `  at ${place}`)].join('\n') };
}
