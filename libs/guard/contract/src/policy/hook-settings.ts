import { join } from 'node:path';
import { committedText, tryGit } from '@oguard/git';
import type { ObligationMode, Provision, RuleTable } from '@oguard/model';
import { readText } from '@oguard/os';
import { POLICY_PATH } from '@oguard/util';
import { openSignedPolicy, organisationOf } from './organisation.ts';
import { provisionsOf } from './provisions.ts';
import { isOverruled } from './tightening.ts';

export interface HookSettings {
  protectedBranches: string[];
  /** The stricter of the working tree's and HEAD's. */
  mode: ObligationMode;
  /** The watchers that are off in the working tree's policy, and in HEAD's. */
  off: { now: string[]; committed: string[] };
}

/** No setting of a hook names a rule, so hooks do not load the rules. A check reports a policy's mistakes about them. */
const NO_RULES: RuleTable = new Map();

/** What the global and the signed policy say to hooks. It needs no stored state, and a policy that does not load says nothing here. */
export async function hookSettings(root: string): Promise<HookSettings> {
  const shown = committedText(root, POLICY_PATH);
  const read = async (text: string | undefined): Promise<Provision[]> =>
    text !== undefined && /protected_branches|watchers|obligations|organisation/.test(text)
      ? (await import('./read.ts')).readPolicy(text, POLICY_PATH, NO_RULES).catch(() => [])
      : [];
  const own = await read(readText(join(root, POLICY_PATH)));
  // A repository that ignores the file has no other version of it.
  const isIgnored = shown === undefined && own.length > 0 && tryGit(root, ['check-ignore', '--quiet', POLICY_PATH]).ok;
  const atHead = isIgnored ? own : await read(shown);
  const above = await signedLayer(root, atHead).catch(() => []);
  const [now, committed] = [own, atHead].map((provisions) => [
    ...provisions.filter((provision) => !isOverruled(provision, above)),
    ...above,
  ]) as [Provision[], Provision[]];
  const off = (provisions: Provision[]): string[] =>
    provisionsOf(provisions, 'watcher')
      .filter(({ id, state }, index, all) => state === 'off' && all.findIndex((other) => other.id === id) === index)
      .map(({ id }) => id);
  const modes = [now, committed].map((provisions) => provisionsOf(provisions, 'obligations')[0]?.mode ?? 'report');
  return {
    mode: modes.includes('enforce') ? 'enforce' : modes.includes('report') ? 'report' : 'off',
    protectedBranches: provisionsOf([...now, ...committed], 'protected-branch').map(({ id }) => id),
    off: { now: off(now), committed: off(committed) },
  };
}

async function signedLayer(root: string, own: Provision[]): Promise<Provision[]> {
  const { source, keys } = organisationOf(own);
  if (source === undefined) return [];
  const { policy, file } = openSignedPolicy(root, source, keys);
  return (await import('./read.ts')).readPolicy(policy, file, NO_RULES, true);
}
