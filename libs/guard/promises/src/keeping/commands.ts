// Whether the command that ran is the one that was promised, and whether its result is that command's own.
import { usualSpelling } from '@oguard/shell';

export type Shell = (text: string) => { program: string; args: string[]; statusHidden: boolean }[];

export interface Run {
  command: string;
  /** The worktree's root, to which a `cd` changes nothing. */
  root: string;
  /** The whole result must be the promised command's, since its output or its failure is judged, or the tree changed. */
  alone: boolean;
}

const wordsOf = ({ program, args }: ReturnType<Shell>[number]): string => usualSpelling([program, ...args]).join(' ');

/** Undefined when it is another command; `true` when it counts; otherwise why it does not. */
export function compare(promised: string, { command, root, alone }: Run, commandsIn: Shell): true | string | undefined {
  const isIdleCd = ({ program, args }: ReturnType<Shell>[number]): boolean =>
    program === 'cd' && ['.', root].includes(args[0]?.replace(/(?<=.)\/$/, '') ?? '');
  const wanted = commandsIn(promised)
    .filter((each) => !isIdleCd(each))
    .map(wordsOf);
  const ran = commandsIn(command).filter((each) => !isIdleCd(each));
  const start = ran.findLastIndex((_, index) =>
    wanted.every((words, offset) => ran[index + offset] && wordsOf(ran[index + offset]!) === words),
  );
  if (start < 0) return undefined;
  const before = ran.slice(0, start);
  const own = ran.slice(start, start + wanted.length);
  const after = ran.slice(start + wanted.length);
  if (own.some(({ statusHidden }) => statusHidden)) return 'its exit status was hidden, by a pipe or by what followed';
  if (
    /\|\||\b(if|for|while|until|case)\s|\(\)/.test(command.replace(/'[^']*'|"[^"]*"|#.*/g, '')) ||
    before.some(({ program }) => /^(exit|exec|return|alias)$/.test(program))
  )
    return 'it may not have run';
  if (before.some(({ program }) => /^(cd|pushd|ssh|docker)$/.test(program))) return 'it ran somewhere else';
  const others = [...before, ...after].filter(({ program }) => !/^(set|export|tail|tee)$/.test(program));
  return alone && others.length > 0 ? 'other commands shared its result' : true;
}
