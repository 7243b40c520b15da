import { worktreeAround } from '@oguard/git';
import { pathWithin } from '@oguard/os';

/** The worktree that the hook itself was started in, if the agent is in another repository below it. */
export function enclosingWorktree(agentCwd: string): string | undefined {
  const [own, agents] = [worktreeAround('.'), worktreeAround(agentCwd)];
  return own && agents && own !== agents && pathWithin(own, agents) !== undefined ? own : undefined;
}
