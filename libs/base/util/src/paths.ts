// What a path says about a file. Paths are from the repository root, with forward slashes.
import { OTHER_TEST_SIDE } from './languages.ts';

export const LOCKFILES: readonly string[] = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
];

export const POLICY_PATH = '.oguard/policy.yaml';

export const SAVED_CONTRACTS = '.oguard/contracts';

export const SAVED_COSTS = '.oguard/costs.json';

export const SIGNED_APPROVALS = '.oguard/approvals';

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0)) || '.';

/** A folder and those above it, up to the root. */
export const foldersUpFrom = (folder: string): string[] =>
  folder === '.' ? ['.'] : [folder, ...foldersUpFrom(folderOf(folder))];

export const isInside = (path: string, folder: string): boolean =>
  folder === '.' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'));

export const isLockfile = (path: string): boolean => LOCKFILES.includes(baseName(path));

export const isCode = (path: string): boolean => /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(path);

export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

export const isGuardFile = (path: string): boolean => path.startsWith('.oguard/');

/** Data and stand-ins that tests use without importing them. */
export const isFixture = (path: string): boolean =>
  /(^|\/)(__)?(fixtures?|mocks?|stubs?|test-?data|snapshots?)(__)?\//i.test(path);

export const isNamedAsTest = (path: string): boolean =>
  isCode(path) && /([._-](test|spec)(-d)?|(^|\/)test(-[^/]+)?)\.[cm]?[jt]sx?$/.test(path);

/** Tests and what serves them: never shipped, and laid over the baseline for a reproduction. */
export const isTestSide = (path: string): boolean =>
  isNamedAsTest(path) ||
  OTHER_TEST_SIDE.test(path) ||
  /(^|\/)(tests?|specs?|e2e|test-d|type-?tests?|__(tests?|mocks?|fixtures?|snapshots?)__|fixtures?|test-?(data|utils?|helpers?|support))\//i.test(
    path,
  ) ||
  /(\.(snap|fixtures?\.\w+|mocks?\.\w+)|(^|\/)(test[._-]?(setup|utils?|helpers?)|setup[._-]?tests?|(vitest|jest)[._-]setup)\.\w+)$/i.test(
    path,
  );

export const isModulePolicy = (path: string): boolean =>
  path.endsWith('oguard.yaml') && baseName(path) === 'oguard.yaml' && !isFixture(path);

export const isProse = (path: string): boolean =>
  !isFixture(path) &&
  (/\.(md|mdx|markdown|rst|adoc)$/i.test(path) ||
    /^(LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|CHANGELOG|CODEOWNERS)(\.txt)?$/i.test(baseName(path)));

/** Code that a tool loads by its name. */
export const isToolConfig = (path: string): boolean =>
  // The first test spares most paths the slow second.
  /rc\.|\.(conf|preset|workspace)/.test(path) &&
  /^(\.[\w-]+rc|[\w.-]+\.(config|conf|preset|workspace)(\.[\w-]+)?)\.[cm]?[jt]s$/.test(baseName(path));

export const isBuildFolder = (path: string): boolean =>
  /(^|\/)(dist|build|lib|out|output|esm|cjs|es|umd|\.output|out-tsc)([._-][\w-]+)?(\/|$)/.test(path);

/** Finds the deepest of some folders that holds a path. */
export function folderLookup<T>(entries: Iterable<[string, T]>): (path: string) => T | undefined {
  const byFolder = new Map(entries);
  return (path) => {
    for (let folder = path; folder !== ''; folder = folder.slice(0, Math.max(folder.lastIndexOf('/'), 0))) {
      const found = byFolder.get(folder);
      if (found !== undefined) return found;
    }
    return byFolder.get('.');
  };
}
