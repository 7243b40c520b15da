// At a prompt: begins a round, and carries out a command that the user typed for the guard.
import type { HookEvent, Reply } from '@oguard/model';
import { openObjectiveLine } from '@oguard/report';
import type { HookContext } from '../context.ts';
import { waitingSession } from '../ownership.ts';
import { baselineAt, changedSince } from '../progress.ts';
import { joined } from '../replies.ts';
import { isAnswer, typedCommand } from '../user-commands.ts';

const NOT_FROM_USER: Reply = {
  context: 'oguard: That prompt was not typed by the user, so it had no effect. Only they can give that command.',
  notice: 'oguard: A command for the guard came in an automatic prompt, and was ignored.',
};

export async function atPrompt(hook: HookContext, { text, sentBy }: HookEvent<'prompt'>): Promise<Reply> {
  const command = typedCommand(text);
  const tree = hook.tree(true);
  const { tree: last, idle, awaiting, opening, paused } = hook.conversation;
  const sentByHost = sentBy === 'host';
  // A person who breaks in may have edited since, though no stop came between. What changed while the agent waited for its
  // background work is that work's doing.
  const isBetweenTurns = !sentByHost || (idle && paused !== 'waits');
  const usersEdits =
    isBetweenTurns && last && last.id !== tree.id && hook.trees.exists(last.id) ? changedSince(hook, last.id) : [];
  const baseline = usersEdits.length > 0 || !opening ? baselineAt(hook, tree.id) : undefined;
  hook.apply({ type: 'prompted', tree, usersEdits, baseline, answersGuard: isAnswer(command?.verb), sentByHost });
  const toCommand = command && (sentBy ? NOT_FROM_USER : (await import('../obey.ts')).obey(hook, command.verb, command.id));
  const waiting = command || sentByHost ? undefined : waitingSession(hook);
  const late = awaiting && hook.store.jobs.haveNews() ? await (await import('../feedback.ts')).lateResults(hook) : {};
  return joined(toCommand ?? {}, { context: waiting && openObjectiveLine(waiting.contract) }, late);
}
