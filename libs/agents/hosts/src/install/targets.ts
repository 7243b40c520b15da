// What `oguard install` can name: each host, and git's pre-commit hook.
import { HOSTS } from '../hosts.ts';
import { gitHook } from './git-hook.ts';
import type { Installer } from './installer.ts';

export const GIT_HOOK = 'git-hook';

export interface Target {
  name: string;
  installer: Installer;
}

const hostNames = (hasInstaller: boolean): string[] =>
  [...HOSTS].filter(([, host]) => (host.loadInstaller !== undefined) === hasInstaller).map(([name]) => name);

export const agentNames = (): string[] => hostNames(true);

const namesWithInstaller = (): string[] => [...agentNames(), GIT_HOOK];

export const targetNames = (): string[] => [...namesWithInstaller(), ...hostNames(false)];

/** Undefined for a host that has nothing to install. */
export async function loadTarget(name: string): Promise<Target | undefined> {
  const installer = name === GIT_HOOK ? gitHook : await HOSTS.get(name)?.loadInstaller?.();
  return installer && { name, installer };
}

export async function loadTargets(): Promise<Target[]> {
  const targets = await Promise.all(namesWithInstaller().map(loadTarget));
  return targets.filter((target) => target !== undefined);
}
