// How long a command may run, in how much memory, and whether it has the network.
import { nameOfCheck } from '@oguard/common';
import type { Command, PolicyCheck, Provision, RepositoryModel, Workspace } from '@oguard/model';
import { isInside } from '@oguard/util';
import { provisionsOf } from './provisions.ts';

type Limits = Pick<PolicyCheck, 'timeout' | 'memory' | 'network'>;

/** The same workspace, whose commands have the limits that the policy gives them. */
export function withCommandLimits(workspace: Workspace, provisions: Provision[]): Workspace {
  const isStated = provisions.some(({ type }) => type === 'commands' || type === 'check');
  return isStated ? { ...workspace, discover: async () => limitAll(await workspace.discover(), provisions) } : workspace;
}

function limitAll(model: RepositoryModel, provisions: Provision[]): RepositoryModel {
  const checks = provisionsOf(provisions, 'check');
  const byName = new Map(checks.map((check) => [nameOfCheck(check, checks), check]));
  const roots = new Map(model.projects.map(({ name, root }) => [name, root]));
  // The nearest comes last, and so holds.
  const defaults = provisionsOf(provisions, 'commands').toSorted((a, b) => depthOf(a) - depthOf(b));
  const limit = (command: Command, named?: Provision<'check'>): Command => {
    // An Nx target of a module may well run from the root.
    const folder = named?.from.folder ?? roots.get(command.project) ?? command.cwd;
    const check = command.origin === 'policy' ? (named ?? overrideFor(command, folder, checks)) : undefined;
    const { timeout = command.timeoutSeconds, memory, network } = limitsIn(folder, check, defaults);
    return {
      ...command,
      timeoutSeconds: timeout,
      ...(memory && { memoryMb: memory }),
      ...(network === false && { offline: true }),
    };
  };
  return {
    ...model,
    projects: model.projects.map((project) => ({
      ...project,
      commands: project.commands.map((command) => limit(command)),
      otherSuites: project.otherSuites?.map((suite) => ({ ...suite, commands: suite.commands.map((command) => limit(command)) })),
    })),
    builds: Object.fromEntries(Object.entries(model.builds).map(([id, build]) => [id, limit(build)])),
    named: Object.fromEntries(Object.entries(model.named).map(([name, command]) => [name, limit(command, byName.get(name))])),
  };
}

const depthOf = ({ from }: Provision): number => (from.layer === 'module' ? from.file.length : 0);

const overrideFor = ({ kind }: Command, folder: string, checks: Provision<'check'>[]): Provision<'check'> | undefined =>
  checks.find(({ id, from }) => id === kind && from.folder === folder);

function limitsIn(folder: string, own: Provision<'check'> | undefined, defaults: Provision<'commands'>[]): Limits {
  const stated = (entries: Provision<'commands'>[]): Limits => Object.fromEntries(entries.map(({ id, value }) => [id, value]));
  const above = stated(defaults.filter(({ from }) => from.layer === 'organisation'));
  if (own?.from.layer === 'organisation') return { ...above, ...own.check };
  const { timeout, memory, network } = { ...stated(defaults.filter(({ from }) => isInside(folder, from.folder))), ...own?.check };
  return {
    timeout: timeout && Math.min(timeout, above.timeout ?? timeout),
    memory: memory && Math.min(memory, above.memory ?? memory),
    network: above.network === false ? false : network,
  };
}
