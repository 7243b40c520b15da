// Finds new dependencies, and holds their licences against the policy.
import { join } from 'node:path';
import { isSatisfiedBy, readLicence } from '@oguard/contract';
import type { NewDependency, Observation, Obstacle, Provision } from '@oguard/model';
import { findInstalled, parseJson, readJson } from '@oguard/os';
import { baseName, folderOf, isInside, memoize } from '@oguard/util';
import { linesOf, type Diff } from '../diff.ts';

type Dependencies = NewDependency[];

export const declaredIn = (text: string | undefined): string[] =>
  Object.entries(parseJson(text) ?? {}).flatMap(([field, value]) =>
    /^(dev|peer|optional)?dependencies$/i.test(field) ? Object.keys((value as object | null) ?? {}) : [],
  );

/** Packages that no manifest under a folder declared at the baseline. Moving one between its projects adds nothing. */
export function newDependencies(diff: Diff, folder = '.'): Dependencies {
  const { projects } = diff.analysis.model;
  const changed = diff.changes.filter(
    ({ path }) =>
      baseName(path) === 'package.json' && isInside(path, folder) && projects.some(({ root }) => root === folderOf(path)),
  );
  if (changed.length === 0) return [];
  const old = [...diff.baseline.files.keys()].filter((path) => baseName(path) === 'package.json' && isInside(path, folder));
  const known = new Set([
    ...diff.readAll(diff.baseline, old).flatMap(declaredIn),
    ...projects.map(({ manifest }) => manifest?.name),
    'oguard',
  ]);
  return changed.flatMap(({ path: file }) => {
    const lines = new Map(
      linesOf(diff.now(file) ?? '').flatMap(({ text, line }) => text.split('"').map((word) => [word, line] as const)),
    );
    return [...new Set(declaredIn(diff.now(file)))]
      .filter((name) => !known.has(name))
      .map((name) => ({ file, name, line: lines.get(name) ?? 1 }));
  });
}

interface Licensed {
  license?: string | { type?: string };
  licenses?: (string | { type?: string })[];
}

const lockedIn = memoize(
  (diff: Diff) =>
    (parseJson(diff.now('package-lock.json')) as { packages?: Record<string, Licensed> } | null | undefined)?.packages ?? {},
);

/** As the installed package states it, or else npm's lockfile. Undefined when neither has the package. */
function licenceOf(diff: Diff, { file, name }: Dependencies[number]): string | undefined {
  const installed = findInstalled(join(diff.dir, folderOf(file)), name);
  const locked = (): Licensed | undefined =>
    lockedIn(diff)[`${folderOf(file)}/node_modules/${name}`] ?? lockedIn(diff)[`node_modules/${name}`];
  const manifest = (installed ? (readJson(join(installed, 'package.json')) as Licensed | undefined) : undefined) ?? locked();
  return (
    manifest &&
    [manifest.license ?? manifest.licenses ?? []]
      .flat()
      .map((each) => (typeof each === 'string' ? each : each.type))
      .join(' OR ')
  );
}

export async function deniedLicences(
  diff: Diff,
  rules: Provision<'licences'>[],
): Promise<{ observations: Observation[]; unapplied: Obstacle[] }> {
  const found = { observations: [] as Observation[], unapplied: [] as Obstacle[] };
  for (const { allow, deny, from } of rules) {
    for (const dependency of newDependencies(diff, from.folder)) {
      const { file, line, name } = dependency;
      const stated = licenceOf(diff, dependency);
      const read = stated ? await readLicence(stated) : undefined;
      if (!read || !('ids' in read)) {
        found.unapplied.push({
          reason: `The licence of ${name} is unknown: ${stated === undefined ? 'it is not installed' : stated === '' ? 'it states none' : `"${stated}" is no SPDX expression`}`,
          nextAction:
            stated === undefined
              ? 'Install the dependencies.'
              : 'Choose another package, or have a person read its licence: oguard except check.unknown --scope FILE --reason TEXT',
          file,
          line,
        });
        continue;
      }
      const usable: string[] = [];
      for (const id of read.ids)
        if (!(await isSatisfiedBy(id, deny)) && (!allow || (await isSatisfiedBy(id, allow)))) usable.push(id);
      if (await isSatisfiedBy(read.expression, usable)) continue;
      found.observations.push({
        kind: 'licence',
        identity: `${file} ${name} ${stated}`,
        file,
        line,
        message: `${name} is under ${stated}, which the policy does not allow.`,
        evidence: `${from.file}:${from.line} ${allow ? `allows ${allow.join(', ')}` : `denies ${deny.join(', ')}`}`,
      });
    }
  }
  return found;
}
