// Ruff in a command that runs whole, such as `uvx ruff check`. Python's adapter takes over any that is nothing but ruff.
import { steadyRuffMessage } from '@oguard/common';
import type { Command, Failure } from '@oguard/model';
import { fromRoot } from '../../tools/arguments.ts';

const CHECK = /(?<![\w-])ruff(@[\w.]+)? check(?![^&|;\n]*\s--(?:no-)?fix\b)(?=\s|$)/g;
/** The format that `RUFF_OUTPUT_FORMAT` gives every command. */
const CONCISE = /^(\S.*?\.(?:pyi?|ipynb|toml)):(?:cell \d+:)?(\d+):\d+: ([A-Z]+\d+|[a-z-]+(?=:)):? (?:\[\*\] )?(.*)/gm;

/** Its config may have it edit files, with no flag to show for that. */
export const withoutRuffFixes = (line: string): string => line.replace(CHECK, '$& --no-fix --no-fix-only');

/** Only where ruff is the line's one command, so that an old problem hides no other program's failure. */
export function printedByRuff(command: Command, output: string): Failure[] {
  if (command.kind !== 'lint' || !/^[^&|;]*\bruff\b[^&|;]*$/.test(command.line)) return [];
  return Array.from(output.matchAll(CONCISE), ([, file, line, code, message]) => ({
    level: 'diagnostic',
    file: fromRoot(command, file!),
    line: Number(line),
    message: `${code}: ${steadyRuffMessage(message!)}`,
  }));
}
