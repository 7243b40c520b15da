// Prettier runs whole, and names each file that it would change.
import type { Command, Failure, ToolDriver } from '@oguard/model';
import { shellJoin } from '@oguard/util';
import { fromRoot } from '../../tools/arguments.ts';
import { withEmptyCaches } from '../command/own-cache.ts';
import { byExitStatus } from '../command/provider.ts';
import { isInState, stateFrom } from './shared.ts';

export const isPrettier = ({ kind, tool, launcher, line }: Command): boolean =>
  kind === 'lint' && tool === 'other' && launcher[0] === 'prettier' && /^[^&|;<>()#]*$/.test(line);

const lineOf = (command: Command): string => {
  const state = stateFrom(command);
  return state ? `${command.line} ${shellJoin([`!${state}/**`])}` : command.line;
};

function unformattedIn(command: Command, output: string): Failure[] {
  const lists = command.launcher.some((word) => /^(-l|--list-different)$/.test(word));
  const files = output.matchAll(lists ? /^(?!\[)(.+)$/gm : /^\[warn\] (?!Code style issues|Ignored unknown option)(.+)$/gm);
  const errors = output.matchAll(/^\[error\] (\S[^\n:]*): (\w*Error: .*?)(?: \((\d+):\d+\))?$/gm);
  return [
    ...Array.from(files, ([, file]) => ({ file: file!, line: 1, message: 'Prettier would format this file differently.' })),
    ...Array.from(errors, ([, file, message, line]) => ({ file: file!, line: Number(line ?? 1), message: message! })),
  ].map((each) => ({ ...each, level: 'diagnostic', file: fromRoot(command, each.file) }));
}

export const prettier: ToolDriver = {
  line: (command) => withEmptyCaches(lineOf(command)),
  plainWords: () => undefined,
  plainLine: lineOf,
  read(command, units, evidence) {
    // As a task of Nx it runs as it is written, and so sees the state.
    const all = unformattedIn(command, evidence.output);
    const failures = all.filter(({ file }) => !isInState(file!));
    const exitCode = all.length > 0 && failures.length === 0 ? 0 : evidence.exitCode;
    return units.map(() => byExitStatus(command, { ...evidence, exitCode }, failures));
  },
};
