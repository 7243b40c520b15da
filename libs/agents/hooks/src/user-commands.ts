// The commands that only a person may give, and the ways in which an agent could give one in their place.
import { HOSTS } from '@oguard/hosts';
import type { HookEvent } from '@oguard/model';
import { guardCommandIn, guardCommandsIn } from './commands.ts';
import type { Invocation } from './watchers/watcher.ts';

const ANSWERS = ['approve', 'reject', 'revoke'] as const;
export type Answer = (typeof ANSWERS)[number];

/** The whole prompt must be the command, so that quoting or discussing it decides nothing. */
const TYPED = /^(?:npx )?oguard (approve|reject|revoke|act) ([\w-]+)$/;
const MENTIONED = /\boguard (approve|reject|revoke) [0-9a-f]{12}\b/;
const TERMINAL_MULTIPLEXERS = ['tmux', 'screen'];

/** Whether a program can give text to an agent as its prompt. A package runner may name it with a version. */
function canPrompt({ program }: Invocation): boolean {
  const name = program.replace(/@.*/, '');
  return TERMINAL_MULTIPLEXERS.includes(name) || [...HOSTS.values()].some(({ programs }) => programs.includes(name));
}

/** Such a tool's text goes to the user, who may be offered the command. */
const asksUser = (toolName: string): boolean => [...HOSTS.values()].some(({ questionTool }) => questionTool === toolName);

export const isAnswer = (word: string | undefined): word is Answer => ANSWERS.includes(word as Answer);

export function typedCommand(prompt: string): { verb: Answer | 'act'; id: string } | undefined {
  const [, verb, id] = TYPED.exec(prompt.trim()) ?? [];
  return id === undefined ? undefined : { verb: verb as Answer | 'act', id };
}

/**
 * Whether a tool call would decide for the user: by the command, by `--approved`, or by sending the command as a prompt.
 * A host does not always say who wrote a prompt, so one that the agent schedules or sends is stopped here.
 */
export function answersForUser({ tool, texts = [] }: HookEvent<'tool.before'>, line: string, commands: Invocation[]): boolean {
  const sendsText = tool.kind === 'other' && !asksUser(tool.name);
  if (sendsText && texts.some((text) => isAnswer(typedCommand(text)?.verb))) return true;
  const own = guardCommandsIn(commands);
  const passesApproval = (command: Invocation): boolean =>
    (command.program === 'nx' || guardCommandIn(command) !== undefined) &&
    command.args.some((word) => /^--approved(=|$)/.test(word));
  const prompts = own.some(([name]) => name === 'hook') || commands.some(canPrompt);
  return own.some(([name]) => isAnswer(name)) || commands.some(passesApproval) || (prompts && MENTIONED.test(line));
}

/** Whether a command runs the guard as CI does, which runs the base branch's steps without asking. */
export function posesAsCi(line: string, own: string[][]): boolean {
  if (!own.some(([name = '']) => /^(check|finish|merge|learn)$/.test(name))) return false;
  const isCi = /\bCI=['"]?(?!0|false)\w/.test(line) && /--base\b|\bNX_BASE=/.test(line);
  return isCi || /\b(GITHUB_ACTIONS|GITLAB_CI)=/.test(line);
}
