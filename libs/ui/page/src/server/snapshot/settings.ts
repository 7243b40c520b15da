import { statedSeverity, type hookSettings } from '@oguard/contract';
import { WATCHERS } from '@oguard/hooks';
import { maskCredentials } from '@oguard/masking';
import type { Provision } from '@oguard/model';
import { unique } from '@oguard/util';
import { BUILT_IN_RULES, meaningOf } from '@oguard/verdict';
import type { SettingsView } from '../../snapshot.ts';

const placeOf = ({ from }: Provision): string => `${from.file}:${from.line}`;

function termsOf(provision: Provision): string {
  const { id: _id, type: _type, from: _from, ...rest } = provision;
  return Object.entries(provision.type === 'check' ? provision.check : rest)
    .filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0))
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('; ');
}

export function settingsView(provisions: Provision[], hooks: Awaited<ReturnType<typeof hookSettings>>): SettingsView {
  const { now, committed } = hooks.off;
  return {
    hooks: [
      ["The agent's promises", { off: 'not tracked', report: 'reported', enforce: 'enforced' }[hooks.mode]],
      // A gate goes off only once that is committed.
      ...WATCHERS.map(({ id, lane }): [string, string] => [
        `Watcher ${id}`,
        now.includes(id) && (lane === 'observer' || committed.includes(id)) ? 'off' : 'on',
      ]),
      ['Branches that the policy protects', unique(hooks.protectedBranches).join(', ') || 'none'],
    ],
    policy: provisions.map((each) => ({
      type: each.type,
      id: each.id,
      terms: maskCredentials(termsOf(each)),
      source: placeOf(each),
    })),
    rules: Array.from(BUILT_IN_RULES, ([id, { fast, final }]) => {
      const stated = statedSeverity(provisions, id);
      const meaning = meaningOf(id);
      if (!stated) return { id, meaning, fast, final };
      return { id, meaning, fast: fast === 'silent' ? fast : stated.severity, final: stated.severity, source: placeOf(stated) };
    }),
  };
}
