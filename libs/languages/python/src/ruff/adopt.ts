// A package script or an Nx target that only runs ruff. Run as it stands, it might edit files or sync an environment.
import { posix } from 'node:path';
import type { Command, Unit, UnitCheck } from '@oguard/model';
import { foldersUpFrom, isInside } from '@oguard/util';
import type { PythonSettings } from '../interpreter.ts';
import { CONFIG_NAMES, globsFor, parseCall, PROVIDERS, type RuffSettings, type Subcommand } from './call.ts';

const RUFF_ALONE =
  /^(?:(?:uv|poetry|pdm) run (?:--(?:frozen|locked|no-sync|offline|quiet) )*)?(?:python3? -m |[\w./-]*\/bin\/)?ruff (check|format)((?: +[\w@%+=:,./-]+)*)$/;

export function adoptRuff({ line, cwd }: Command, units: Unit[]): UnitCheck | undefined {
  const [, subcommand, args = ''] = RUFF_ALONE.exec(line.trim()) ?? [];
  if (subcommand === undefined) return undefined;
  const { isGate, isUnderstood, ...call } = parseCall(subcommand as Subcommand, cwd, args.split(' ').filter(Boolean));
  // The nearest unit lends its environment.
  const near = [
    ...units.filter(({ root }) => isInside(cwd, root)).toReversed(),
    ...units.filter(({ root }) => isInside(root, cwd)),
  ];
  const sibling = near.flatMap(({ checks }) => checks).find(({ provider }) => provider === 'compile');
  if (!isGate || !isUnderstood || !sibling) return undefined;

  const named = call.flags.flatMap((flag) => /^--config=(.*\.toml)$/.exec(flag)?.[1] ?? []).map((path) => posix.join(cwd, path));
  const above = foldersUpFrom(cwd).flatMap((folder) => CONFIG_NAMES.map((name) => posix.join(folder, name)));
  const reachesOut = call.targets.some((target) => target.startsWith('..'));
  const endings = ['py', 'pyi', 'ipynb', ...(subcommand === 'format' ? ['md'] : [])];
  return {
    kind: 'lint',
    provider: PROVIDERS[call.subcommand],
    line,
    cwd,
    reads: globsFor(reachesOut ? '.' : cwd, [...above, ...named], endings),
    versions: [...(sibling.versions ?? []), 'ruff --version'],
    settings: { venv: (sibling.settings as PythonSettings).venv, calls: [call], others: [] } satisfies RuffSettings,
  };
}
