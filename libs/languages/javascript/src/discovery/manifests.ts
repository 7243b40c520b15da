import { posix } from 'node:path';
import type { Manifest, PackageManager, Tree } from '@oguard/model';
import { readText } from '@oguard/os';
import { GuardError, messageOf, shallowJson, unique } from '@oguard/util';

export interface PackageJson {
  name?: string;
  version?: string;
  packageManager?: string;
  workspaces?: unknown;
  scripts?: Record<string, string>;
  [field: string]: unknown;
}

export function readPackageJson(dir: string, folder: string): PackageJson | undefined {
  const path = posix.join(folder, 'package.json');
  const text = readText(posix.join(dir, path));
  shallowJson(path, text ?? '');
  try {
    return text === undefined ? undefined : ((JSON.parse(text) as PackageJson | null) ?? {});
  } catch (error) {
    throw new GuardError('invalid-manifest', `${path} is not valid JSON: ${messageOf(error)}`, `Mend ${path}.`, path);
  }
}

export function manifestOf(json: PackageJson, folder: string): Manifest {
  const fields = ['optionalDependencies', 'peerDependencies', 'devDependencies', 'dependencies'];
  const keysOf = (field: string): string[] => Object.keys(json[field] ?? {});
  const strings = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(strings) : [];
  return {
    name: json.name,
    dependencies: Object.assign({}, ...fields.map((field) => json[field])) as Record<string, string>,
    optional: [
      ...keysOf('optionalDependencies'),
      ...keysOf('peerDependencies').filter((name) => ![...keysOf('dependencies'), ...keysOf('devDependencies')].includes(name)),
    ],
    entries: unique(
      strings([json.exports, json.main, json.module, json.types, json.typings, json.bin]).map((entry) =>
        posix.join(folder, entry),
      ),
    ),
  };
}

export function detectPackageManager(dir: string, tree: Tree, folder: string): PackageManager {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(readPackageJson(dir, folder)?.packageManager ?? '')?.[1] as
    | PackageManager
    | undefined;
  const has = (...names: string[]): boolean => names.some((name) => tree.files.has(posix.join(folder, name)));
  return (
    declared ??
    (has('pnpm-lock.yaml', 'pnpm-workspace.yaml')
      ? 'pnpm'
      : has('yarn.lock')
        ? 'yarn'
        : has('bun.lock', 'bun.lockb')
          ? 'bun'
          : 'npm')
  );
}

export const hasHooks = (json: PackageJson | undefined): boolean =>
  Object.keys(json?.scripts ?? {}).some((name) => /^(pre|post)/.test(name) && name.replace(/^(pre|post)/, '') in json!.scripts!);
