// Before a tool runs: refuses what only a person may do, and applies the gates.
import { resolve } from 'node:path';
import { worktreeAround } from '@oguard/git';
import { isGuardTool } from '@oguard/hosts';
import type { HookEvent, Reply } from '@oguard/model';
import { findingId, isInside } from '@oguard/util';
import { commandOf, commandsOf, guardCommandsIn } from '../commands.ts';
import type { HookContext } from '../context.ts';
import { joined } from '../replies.ts';
import { answersForUser, posesAsCi } from '../user-commands.ts';
import { carryOut, evaluate, observe } from '../watchers/run-watchers.ts';
import { mayClashWithTests } from '../watchers/verification.ts';
import { Gate } from '../watchers/watcher.ts';

/** A shell with no script, which waits for input. */
const BARE_SHELL = /^\s*(exec |env |sudo )?(\S*\/)?((ba|z|da|k|fi)?sh|pwsh)( +(-[il]+|--(login|norc|noprofile)))*\s*$/;

const REFUSALS = {
  answer:
    'Only a person can approve or reject, by any route. Tell the user what waits for them; they can type that command as a prompt.',
  openShell: 'What you type into an open shell cannot be checked for danger. Run each command by a call of its own.',
  asCi: 'As CI, this would run a step that waits for the user. Run it without the CI variables.',
};

const refusal = (reason: string): Reply => ({ gate: { decision: 'deny', reason: `oguard: ${reason}` } });

export async function beforeTool(hook: HookContext, event: HookEvent<'tool.before'>): Promise<Reply> {
  const { tool } = event;
  const line = commandOf(hook) ?? '';
  const commands = await commandsOf(hook);
  const own = guardCommandsIn(commands);
  // These are no watchers, so that no setting can switch them off.
  if (answersForUser(event, line, commands)) return refusal(REFUSALS.answer);
  if (hook.host.typesUnseen && BARE_SHELL.test(line)) return refusal(REFUSALS.openShell);
  if (posesAsCi(line, own) && hook.worktree !== undefined && hook.store.findings.hasUnapproved('check.unknown'))
    return refusal(REFUSALS.asCi);
  if (isGuardTool(tool.name) && missesWorktree(hook, event))
    return refusal(`You work in another worktree than the server does. Give each of its tools cwd: ${hook.root}`);

  const raised = await evaluate(hook, 'gate');
  const gates = raised.flatMap(({ action }) => (action instanceof Gate ? [action] : []));
  hook.settled = joined(...gates.map((gate) => gateFor(hook, gate, JSON.stringify(tool))));
  if (hook.worktree === undefined || hook.settled.gate?.decision === 'deny') return hook.settled;
  if (tool.kind === 'shell' && commands.some(mayClashWithTests)) hook.store.jobs.pauseAhead();
  if (own.some(([name = '']) => /^(start|prove|amend|except|check|finish|promise|defer)$/.test(name)))
    (await import('../ownership.ts')).noteDeclaring(hook, own);
  return joined(hook.settled, carryOut(hook, raised), await observe(hook));
}

/** An MCP server stays where the conversation began. True once for each other worktree, at a call that does not name it. */
function missesWorktree(hook: HookContext, { project, texts = [] }: HookEvent<'tool.before'>): boolean {
  const { worktree } = hook;
  if (project === undefined || worktree === undefined || worktreeAround(project) === worktree) return false;
  if (texts.some((text) => isInside(resolve(project, text), worktree))) return false;
  return hook.apply({ type: 'remark.wanted', name: 'server-elsewhere' }).isDue === true;
}

/** Where the host cannot ask, the question becomes a refusal that a person can lift for one run of that very call. */
function gateFor(hook: HookContext, { decision, reason }: Gate, call: string): Reply {
  if (decision === 'deny' || hook.host.canAsk) return { gate: { decision, reason: `oguard: ${reason}` } };
  const deny = (advice: string): Reply => ({
    gate: { decision: 'deny', reason: `oguard refused this. ${reason} Do not work around it. ${advice}` },
  });
  const id = findingId('command.dangerous', [hook.event.cwd, call, reason].join('\0'));
  try {
    const { store } = hook;
    const next_action = `If it is needed, ask the user, who can allow it once by typing: oguard approve ${id}`;
    return store.transaction(() => {
      const decided = store.findings.decisions().get(id);
      store.findings.note([{ id, rule_id: 'command.dangerous', message: reason, next_action, needs_approval: true }]);
      if (decided !== 'approved') return deny(decided ? 'The user has rejected it.' : next_action);
      store.findings.decide(id, null);
      return {};
    });
  } catch (error) {
    if (hook.worktree !== undefined) hook.log(error);
    return deny('If it is needed, ask the user to run it.');
  }
}
