// What the policy adds to a contract.
import { isDiscoveredKind, nameOfCheck } from '@oguard/common';
import { provisionsOf } from '@oguard/contract';
import { pathsOf, type Analysis } from '@oguard/impact';
import type { Contract, Provision } from '@oguard/model';
import { isInside, matcher } from '@oguard/util';

/** The policy's invariants, and its checks that say when they run, each with the name that its command goes by. */
export function checksAlwaysRun(provisions: Provision[]): { provision: Provision<'invariant' | 'check'>; check: string }[] {
  const checks = provisionsOf(provisions, 'check');
  const invariants = provisionsOf(provisions, 'invariant').map((provision) => {
    const own = checks.find(
      ({ id, from }) => id === provision.check && from.file === provision.from.file && !isDiscoveredKind(id),
    );
    return { provision, check: own ? nameOfCheck(own, checks) : provision.check };
  });
  const scheduled = checks
    .filter(({ id, check }) => check.when !== undefined && !isDiscoveredKind(id))
    .map((provision) => ({ provision, check: nameOfCheck(provision, checks) }));
  return [...invariants, ...scheduled.filter(({ check }) => !invariants.some((invariant) => invariant.check === check))];
}

/** The contract with the policy's invariants that are in the radius, and with the checks that the policy keeps for its kind. */
export function withPolicy(contract: Contract, provisions: Provision[], analysis: Analysis): Contract {
  const alwaysRun = checksAlwaysRun(provisions);
  const radius = alwaysRun.length > 0 ? radiusOf(analysis) : [];
  const prose = analysis.changes.filter(({ role }) => role === 'prose').flatMap(pathsOf);
  const kept = (name: string): string | undefined =>
    provisionsOf(provisions, 'check').some(({ id }) => id === name) ? name : undefined;
  const completed = (objective: Contract): Contract => {
    const compatibility = objective.compatibility ?? kept('compatibility');
    if (objective.kind === 'migration') return { ...objective, compatibility, forward: objective.forward ?? kept('forward') };
    return objective.kind === 'maintenance' ? { ...objective, compatibility, security: kept('security') } : objective;
  };
  const invariants = alwaysRun.flatMap(({ provision, check }) => {
    const { id, from } = provision;
    const paths = provision.type === 'invariant' ? provision.paths : undefined;
    const reached = paths ? [...radius, ...prose].some(matcher(paths)) : radius.some((path) => isInside(path, from.folder));
    const isNamed = provision.type === 'check' && contract.invariants.some((invariant) => invariant.check === check);
    return reached && !isNamed
      ? [
          {
            id,
            check,
            source: `${from.file}:${from.line}`,
            severity: provision.type === 'invariant' ? provision.severity : undefined,
          },
        ]
      : [];
  });
  return { ...completed(contract), parts: contract.parts?.map(completed), invariants: [...contract.invariants, ...invariants] };
}

/** The changed files, what imports them, and all of each project that is affected in a way that no import shows. */
function radiusOf(analysis: Analysis): string[] {
  const { graph } = analysis;
  const changes = analysis.changes.filter(({ role }) => role !== 'prose' && role !== 'guard');
  const changed = changes.flatMap(pathsOf);
  const wide = changes.filter(({ role }) => role === 'unplaced').map(({ project }) => project);
  const whole = [...analysis.affected].filter(
    (name) =>
      wide.includes(name) ||
      analysis.upgraded.has(name) ||
      (name !== graph.root.name && !changed.some((path) => analysis.ownerOf(path) === name)),
  );
  return [...changed, ...analysis.dependantsOf(changed), ...whole.flatMap((name) => graph.filesOf(name))];
}
