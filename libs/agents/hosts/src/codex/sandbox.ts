import { homedir } from 'node:os';
import { join } from 'node:path';
import type { HookEvent, Sandbox } from '@oguard/model';
import { readText } from '@oguard/os';
import { objectAt, optionalText, textsAt, type Fields } from '../protocol/fields.ts';
import { rolloutOf, turnContext } from './history.ts';

/** For a conversation that keeps no rollout. Without a setting, Codex confines its commands. */
async function configuredPolicy(root: string): Promise<Fields> {
  const config: Fields = {};
  for (const folder of [process.env.CODEX_HOME ?? join(homedir(), '.codex'), join(root, '.codex')]) {
    const text = readText(join(folder, 'config.toml'));
    try {
      if (text?.includes('sandbox'))
        Object.assign(config, (await import('smol-toml')).parse(text, { integersAsBigInt: 'asNeeded' }));
    } catch {
      // Codex would not start with it, and `doctor` names it.
    }
  }
  return { ...objectAt(config, 'sandbox_workspace_write'), type: config.sandbox_mode };
}

/** Checks must write their results, so a read-only turn is treated as one that may write to its workspace. */
export async function codexSandbox({ transcript, conversationId }: HookEvent, root: string): Promise<Sandbox | undefined> {
  const turn = turnContext(transcript ?? rolloutOf(conversationId)) ?? {};
  const policy = turn.sandbox_policy ? objectAt(turn, 'sandbox_policy') : await configuredPolicy(root);
  if (/^(danger-full-access|external-sandbox)$/.test(String(policy.type ?? policy.mode))) return undefined;
  const roots = [optionalText(turn, 'cwd') ?? root, ...textsAt(policy, 'writable_roots')];
  return {
    writable: [...roots, ...(policy.exclude_slash_tmp === true ? [] : ['/tmp'])],
    readOnly: [root, ...roots].flatMap((folder) => ['.git', '.codex', '.agents', '.aws'].map((name) => join(folder, name))),
    network: policy.network_access === true,
  };
}
