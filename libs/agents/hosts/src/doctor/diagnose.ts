import { packageDir, readText } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { readExactly } from '../install/disk.ts';
import { validate } from '../install/hook-entries.ts';
import { pathsOf } from '../install/install.ts';
import type { Installation, Problem } from '../install/installer.ts';
import { packageOf, viaArgs, type Launch, type Scope } from '../install/launch.ts';
import type { Place } from '../install/place.ts';
import { loadTargets, type Target } from '../install/targets.ts';
import { hookErrors } from './hook-errors.ts';
import { nxProblems } from './nx.ts';
import { runtimeProblems } from './runtime.ts';

export interface Diagnosis {
  status: 'ok' | 'problems';
  coverage: 'full' | 'reduced' | 'none';
  hooks: { host: string; scope: Scope | 'plugin'; file: string; via?: 'nx' }[];
  problems: (Problem & { host?: string })[];
}

interface Found extends Installation {
  host: string;
  scope: Scope | 'plugin';
  home: string | undefined;
}

function notInstalled(targets: Target[]): Problem {
  const names = targets.map(({ name }) => name);
  return {
    code: 'not-installed',
    message: 'No hook is installed here.',
    next_action: `Run \`oguard install\` for the agents in use, or name ${names.slice(0, -1).join(', ')} or ${names.at(-1)}.`,
  };
}

const SWITCHED_OFF: Problem = {
  code: 'hooks-disabled',
  message: 'OGUARD=off is set, which silences every hook.',
  next_action: 'Unset OGUARD before you start the agent.',
};

const PLUGIN_LACKS_PACKAGE: Problem = {
  code: 'binary-missing',
  message: 'The plugin does nothing, because it finds no oguard package.',
  next_action: 'Add the package to this project, or install it globally.',
};

/** Reads, and changes nothing. */
export async function diagnose(place: Place): Promise<Diagnosis> {
  const targets = await loadTargets();
  const found = targets.flatMap((target) => installationsOf(target, place));
  const homes = found.flatMap(({ home }) => home ?? []);
  const root = place.project?.root;
  const problems = [
    ...(found.length === 0 ? [notInstalled(targets)] : []),
    ...(process.env.OGUARD === 'off' ? [SWITCHED_OFF] : []),
    ...(await runtimeProblems(homes.length > 0 ? homes : [packageDir()])),
    ...targets.flatMap((target) => {
      const own = found.filter(({ host }) => host === target.name);
      return targetProblems(target, own, place).map((problem) => ({ host: target.name, ...problem }));
    }),
    ...(root && found.some(({ launch }) => launch?.via) ? nxProblems(root) : []),
    ...(root ? hookErrors(root) : []),
  ];
  return {
    status: problems.length > 0 ? 'problems' : 'ok',
    coverage: found.length === 0 ? 'none' : problems.length > 0 ? 'reduced' : 'full',
    hooks: found.map(({ host, scope, path, launch }) => ({ host, scope, file: path, via: launch?.via })),
    problems,
  };
}

function installationsOf({ name: host, installer }: Target, place: Place): Found[] {
  const installed = pathsOf(installer, place, () => true).flatMap((path): Found[] => {
    const installation = installer.read(path);
    if (!installation) return [];
    const { launch } = installation;
    const scope = launch?.scope ?? installer.sites(place).find((site) => site.path === path)!.scope;
    return [{ ...installation, host, scope, home: launch && packageOf(launch, installer.entry, place) }];
  });
  // A plugin gives way to installed hooks.
  const plugin = installed.length === 0 ? installer.plugin?.(place) : undefined;
  return plugin ? [{ ...plugin, host, scope: 'plugin', launch: undefined, faults: [] }] : installed;
}

function targetProblems({ name: host, installer }: Target, found: Found[], place: Place): Problem[] {
  const broken = pathsOf(installer, place, () => true).flatMap((path) => (path.endsWith('.json') ? unparsable(path) : []));
  if (broken.length > 0 || found.length === 0) return broken;
  const inProject = found.filter(({ scope }) => scope !== 'user');
  const twice: Problem = {
    code: 'installed-twice',
    message: `The hook is in ${inProject.map(({ path }) => path).join(' and ')}, and may run twice.`,
    next_action: `Run \`oguard install ${host}\`, which keeps one.`,
  };
  return [
    ...found.flatMap(entryProblems),
    ...(inProject.length > 1 && !installer.readsOneFile ? [twice] : []),
    ...(installer.obstacles?.(found, place) ?? []),
  ];
}

/** Somebody else's broken file is no concern of the guard's. */
function unparsable(path: string): Problem[] {
  if (!readText(path)?.includes('oguard')) return [];
  try {
    validate(path, readExactly(path)!, []);
    return [];
  } catch (error) {
    if (!(error instanceof GuardError)) throw error;
    return [{ code: error.code, message: error.message, next_action: error.nextAction }];
  }
}

function entryProblems({ host, scope, path, launch, faults, home }: Found): Problem[] {
  if (scope === 'plugin') return home ? [] : [PLUGIN_LACKS_PACKAGE];
  const flags = [...(scope === 'personal' ? [] : [`--${scope}`]), ...(launch ? viaArgs(launch) : [])];
  const again = `Run \`${['oguard install', host, ...flags].join(' ')}\`.`;
  return [
    ...(faults.length > 0 ? [{ code: 'hook-outdated', message: `In ${path}, ${faults.join(', ')}.`, next_action: again }] : []),
    ...(launch && !home ? [missingPackage(path, launch, again)] : []),
  ];
}

const missingPackage = (path: string, { scope, home }: Launch, again: string): Problem => ({
  code: 'binary-missing',
  message: `The hook in ${path} does nothing, because the oguard package is missing from ${home}.`,
  next_action: scope === 'shared' ? 'Install the dependencies, with oguard among them.' : again,
});
