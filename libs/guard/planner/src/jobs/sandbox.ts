// The sandbox that commands run in, and the one that the policy may ask for.
import { SANDBOX_CAUSE } from '@oguard/common';
import type { Command, Job, Obstacle } from '@oguard/model';
import { agentSandbox, canRunOffline, hostSandbox } from '@oguard/os';

export function currentSandbox(): Job['sandbox'] {
  const ofHook = hostSandbox();
  if (ofHook) return { of: 'hook', network: ofHook.network };
  const ofAgent = agentSandbox();
  return ofAgent && { of: 'agent', network: ofAgent.network };
}

/** Whether this process could do no better than a run in that sandbox. The agent's is the stricter of the two. */
export function isAsConfinedAs(other: 'agent' | 'hook'): boolean {
  const own = currentSandbox()?.of;
  return own === 'agent' || own === other;
}

export function obstacleToOffline({ id, offline }: Command): Obstacle | undefined {
  if (!offline || canRunOffline()) return undefined;
  return {
    reason: `${id} was not run, as this system cannot hold it to \`network: false\``,
    nextAction: 'Tell the user. The code needs no change.',
    inSetup: true,
    cause: SANDBOX_CAUSE,
    lacksSandbox: true,
  };
}
