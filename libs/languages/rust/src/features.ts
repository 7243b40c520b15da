// Cargo gives a package every feature that any package of the same build asks for. `-p` alone would leave those out.
import { dirname } from 'node:path';
import type { Dependency, Metadata, Package } from './metadata.ts';

export interface Unified {
  /** The package's own features that are on. */
  enabled: string[];
  /** For `--features`: those, and what others turn on in its direct dependencies. Empty where `-p` alone gives the same. */
  flags: string[];
  /** Members of the workspace further down that gain features. Cargo takes those only for a package that is selected too. */
  deeper: { member: Package; flags: string[] }[];
}

const keyOf = ({ rename, name }: Dependency): string => rename ?? name;
const crateOf = ({ path, name, req }: Dependency): string => path ?? `${name} ${req}`;

/** Build dependencies and those of other platforms have features of their own. */
function counts({ kind, target }: Dependency): boolean {
  if (kind === 'build') return false;
  if (!target) return true;
  const here = { win32: /windows/, darwin: /unix|macos/ }[process.platform as string] ?? /unix|linux/;
  return !/all\(/.test(target) && target.startsWith('cfg(not(') !== here.test(target);
}

/** The features of each crate when `roots` are tested together. A dependency that is in use is there as `dep:NAME`. */
function resolve(packages: Package[], roots: Package[]): Map<string, Set<string>> {
  const members = new Map(packages.map((each) => [dirname(each.manifest_path), each]));
  const on = new Map(roots.map((root) => [dirname(root.manifest_path), new Set(['default'])]));
  let grew = true;
  const add = (crate: string, features: string[]): void => {
    const before = on.get(crate)?.size;
    on.set(crate, new Set([...(on.get(crate) ?? []), ...features]));
    grew ||= on.get(crate)!.size !== before;
  };
  while (grew) {
    grew = false;
    for (const [crate, member] of members) {
      const features = on.get(crate);
      if (!features) continue;
      add(
        crate,
        [...features].flatMap((feature) => member.features[feature] ?? []),
      );
      for (const dependency of member.dependencies.filter(counts)) {
        const key = keyOf(dependency);
        const wanted = [...features].filter((feature) => feature.startsWith(`${key}/`) || feature.startsWith(`${key}?/`));
        const isOn = !dependency.optional || features.has(`dep:${key}`) || wanted.some((each) => each.startsWith(`${key}/`));
        if (!isOn || (dependency.kind === 'dev' && !roots.includes(member))) continue;
        add(crate, [`dep:${key}`]);
        add(crateOf(dependency), [
          ...dependency.features,
          ...(dependency.uses_default_features ? ['default'] : []),
          ...wanted.map((feature) => feature.slice(feature.indexOf('/') + 1)),
        ]);
      }
    }
  }
  return on;
}

/** The words that add `deeper` to a command. */
export const deeperFlags = ({ deeper }: Unified, nameOf: (member: Package) => string): string[] =>
  deeper.flatMap(({ member, flags }) => ['-p', nameOf(member), '--features', flags.join(',')]);

/** Gives each package's features as `cargo test` at the root has them, or as `--workspace` does for one that is not tested there. */
export function unifiedFeatures({ packages, workspace_default_members: chosen }: Metadata): (own: Package) => Unified {
  const defaults = packages.filter(({ id }) => chosen?.includes(id) ?? true);
  const [atRoot, inAll] = [resolve(packages, defaults), resolve(packages, packages)];
  return (own) => {
    const [together, alone] = [defaults.includes(own) ? atRoot : inAll, resolve(packages, [own])];
    const gained = (crate: string): string[] =>
      [...(together.get(crate) ?? [])].filter((feature) => !/[:/]/.test(feature) && !alone.get(crate)?.has(feature));
    const features = together.get(dirname(own.manifest_path))!;
    const inherited = own.dependencies
      .filter((dependency) => counts(dependency) && features.has(`dep:${keyOf(dependency)}`))
      .flatMap((dependency) =>
        gained(crateOf(dependency))
          .filter(
            (feature) => feature !== 'default' || packages.some((each) => each.name === dependency.name && each.features.default),
          )
          .map((feature) => `${keyOf(dependency)}/${feature}`),
      );
    const isDirect = (crate: string): boolean => own.dependencies.some((each) => counts(each) && each.path === crate);
    const deeper = packages.flatMap((member) => {
      const crate = dirname(member.manifest_path);
      const isBelow = member !== own && alone.has(crate) && !isDirect(crate);
      const flags = (isBelow ? gained(crate) : [])
        .filter((name) => name in member.features)
        .map((name) => `${member.name}/${name}`);
      return flags.length > 0 ? [{ member, flags: flags.toSorted() }] : [];
    });
    return {
      enabled: [...features],
      flags: [...new Set([...gained(dirname(own.manifest_path)), ...inherited])].toSorted(),
      deeper,
    };
  };
}
