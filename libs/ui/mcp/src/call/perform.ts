// One call, from where it is to run to its answer.
import { siblingWorktrees } from '@oguard/git';
import { followHostSandbox } from '@oguard/hooks';
import { HOSTS, type Host } from '@oguard/hosts';
import type { ToolName } from '../inputs.ts';
import type { Answer, Call } from '../messages.ts';
import { OPERATIONS, type Following } from './operations.ts';
import { placeOf } from './place.ts';

export async function perform<Name extends ToolName>(call: Call<Name>, following: Following): Promise<Answer> {
  const { cwd, root } = placeOf(call.home, call.arguments.cwd);
  process.chdir(cwd);
  // A host starts its servers outside the agent's sandbox, as it does its hooks.
  const host = hostCalled(call.client);
  const { home: project, conversationId = 'unknown' } = call;
  const event = { type: 'session.start', source: 'resume', conversationId, cwd, project } as const;
  if (host) await followHostSandbox({ host, event, root });

  const { document, text } = await OPERATIONS[call.tool](call.arguments, cwd, following);
  // The server does not follow the agent into another worktree, and a pass for the wrong one must not go unnoticed.
  if (siblingWorktrees(root).length === 0) return { document, text };
  return { document: { worktree: root, ...document }, text: `${text}\nThis is about ${root}. For another worktree, give cwd.` };
}

/** A client's name has its program's in it, as in `codex-mcp-client` or `github-copilot-developer`. */
export const hostCalled = (client: string | undefined): Host | undefined =>
  [...HOSTS.values()].find(({ programs }) => programs.some((program) => `-${client?.toLowerCase()}-`.includes(`-${program}-`)));
