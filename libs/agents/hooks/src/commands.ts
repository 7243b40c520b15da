// The shell commands in a tool event, and the calls of the guard among them.
import type { HookEvent } from '@oguard/model';
import { shellQuote } from '@oguard/util';
import type { Invocation } from './watchers/watcher.ts';

/** As POSIX shell text. */
export function commandOf({ event }: { event: HookEvent }): string | undefined {
  const tool = 'tool' in event ? event.tool : undefined;
  if (tool === undefined || tool.kind === 'edit') return undefined;
  const isPowerShell = tool.kind === 'shell' && tool.dialect === 'powershell';
  return isPowerShell ? `pwsh -Command ${shellQuote(tool.command)}` : tool.command;
}

export async function commandsOf(hook: { event: HookEvent }): Promise<Invocation[]> {
  const command = commandOf(hook);
  return command === undefined ? [] : (await import('@oguard/shell')).commandsIn(command);
}

/** The arguments of a call of the guard itself, without its --format option. */
export function guardCommandIn(invocation: Invocation): string[] | undefined {
  const words = guardArguments(invocation);
  return words?.filter((word, index) => !word.startsWith('--format') && words[index - 1] !== '--format');
}

function guardArguments({ program, args }: Invocation): string[] | undefined {
  if (program === 'node' && /(oguard|dist)\/(dist\/)?cli\.cjs$|\.bin\/oguard$/.test(args[0] ?? '')) return args.slice(1);
  return /^(oguard(@.*)?|cli\.cjs)$/.test(program) ? args : undefined;
}

/** The same for each call that does more than ask for help. */
export const guardCommandsIn = (commands: Invocation[]): string[][] =>
  commands.map(guardCommandIn).filter((words): words is string[] => words !== undefined && !words.includes('--help'));
