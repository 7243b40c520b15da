// Cargo workspaces. A unit is a package, and its test files are the roots of its targets.
import { dirname, posix } from 'node:path';
import { foldersWith, readToml } from '@oguard/common';
import type { RepositoryAdapter, Unit, UnitCheck } from '@oguard/model';
import { pathWithin } from '@oguard/os';
import { baseName, shellQuote } from '@oguard/util';
import { deeperFlags, unifiedFeatures, type Unified } from './features.ts';
import { kindOf, metadataOf, testTargets, type CargoSettings, type Package } from './metadata.ts';

function checksOf(
  root: string,
  workspace: string,
  settings: CargoSettings,
  tests: string[] | undefined,
  users: string[] = [],
): UnitCheck[] {
  const { features: own = [], selected = [] } = settings;
  const features = [...(own.length > 0 ? ['--features', own.join(',')] : []), ...selected].map((word) => ` ${word}`).join('');
  const shared = {
    provider: 'cargo',
    // Cargo takes every core, and locks its build folder.
    serial: true,
    configFiles: [
      ...[root, workspace, ...users].map((folder) => posix.join(folder, 'Cargo.toml')),
      posix.join(workspace, 'Cargo.lock'),
    ],
    versions: [`cd ./${shellQuote(workspace)} && RUSTUP_AUTO_INSTALL=0 rustc -V`],
    variables: ['RUSTFLAGS', 'RUSTDOCFLAGS'],
    settings,
  };
  return [
    ...(tests?.length === 0 ? [] : [{ ...shared, kind: 'test' as const, line: `cargo test --no-fail-fast${features}`, tests }]),
    { ...shared, kind: 'typecheck', line: `cargo check --bins --tests --examples${features}` },
  ];
}

export const rustAdapter: RepositoryAdapter = {
  async discover(repository) {
    const { files, read, dir } = repository;
    files.filter((path) => baseName(path) === 'Cargo.toml').forEach(read);
    const packages = new Map<string, Package & { workspace: string; unified: Unified }>();
    const unread: Unit[] = [];
    const isLocked = (workspace: string): boolean => files.includes(posix.join(workspace, 'Cargo.lock'));
    for (const folder of foldersWith(files, /^Cargo\.toml$/)) {
      if (packages.has(folder)) continue;
      const [metadata] = await metadataOf(repository, folder);
      const featuresOf = metadata && unifiedFeatures(metadata);
      for (const each of metadata?.packages ?? []) {
        const root = pathWithin(dir, dirname(each.manifest_path));
        if (root !== undefined)
          packages.set(root, {
            ...each,
            workspace: pathWithin(dir, metadata!.workspace_root) ?? root,
            unified: featuresOf!(each),
          });
      }
      // Its checks will say that Cargo is missing, or what is wrong with the manifest.
      const manifest = read(posix.join(folder, 'Cargo.toml'))!;
      if (!metadata && /^\[package\]/m.test(manifest)) {
        const name = String(readToml<{ package: { name?: string } }>(manifest).package?.name ?? folder);
        unread.push({
          name,
          root: folder,
          dependencies: [],
          checks: checksOf(folder, '.', { locked: isLocked('.') }, undefined),
        });
      }
    }
    const units = Array.from(packages, ([root, each]): Unit => {
      const tests = testTargets(each, each.unified.enabled).flatMap(({ target }) => pathWithin(dir, target.src_path) ?? []);
      const own = each.targets.find((target) => !kindOf(target));
      const file = own && pathWithin(dir, own.src_path);
      const library = own && file ? { file, test: own.test, doctest: own.doctest } : undefined;
      const features = each.unified.flags;
      // Their manifests decide which of its features are on.
      const gaining = [...(features.length > 0 ? [each.name] : []), ...each.unified.deeper.map(({ member }) => member.name)];
      const users = [...packages].filter(
        ([, other]) => other.workspace === each.workspace && other.dependencies.some(({ name }) => gaining.includes(name)),
      );
      const deeper = deeperFlags(each.unified, ({ name }) => name);
      const selected = deeper.length > 0 ? ['-p', each.name, ...deeper] : undefined;
      return {
        name: each.name,
        root,
        dependencies: each.dependencies.flatMap(({ path }) => (path && packages.get(pathWithin(dir, path) ?? '')?.name) ?? []),
        checks: checksOf(
          root,
          each.workspace,
          { locked: isLocked(each.workspace), library, features, selected },
          tests,
          users.map(([folder]) => folder),
        ),
      };
    });
    return { units: [...units, ...unread], provisional: unread.length > 0 };
  },
};
