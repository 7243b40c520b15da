// What a path says about a file. Paths are from the repository root, with forward slashes.
import { OTHER_TEST_SIDE } from '../languages.ts';
import { baseName } from './folders.ts';

export const LOCKFILES: readonly string[] = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
];

export const isLockfile = (path: string): boolean => LOCKFILES.includes(baseName(path));

export const isCode = (path: string): boolean => /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(path);

export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

/** Data and stand-ins that tests use without importing them. */
export const isFixture = (path: string): boolean =>
  /(^|\/)(__)?(fixtures?|mocks?|stubs?|test-?data|snapshots?)(__)?\//i.test(path);

export const isNamedAsTest = (path: string): boolean =>
  // The first pattern is quick, and rules out most paths.
  /test|spec/.test(path) && isCode(path) && /([._-](test|spec)(-d)?|(^|\/)test(-[^/]+)?)\.[cm]?[jt]sx?$/.test(path);

/** Tests and what serves them: never shipped, and laid over the baseline for a reproduction. */
export const isTestSide = (path: string): boolean =>
  isNamedAsTest(path) ||
  OTHER_TEST_SIDE.test(path) ||
  /_test\.go$|\.[cm]?[jt]sx?-snapshots\//.test(path) ||
  /(^|\/)(tests?|specs?|e2e|test-d|type-?tests?|__(tests?|mocks?|fixtures?|snapshots?)__|fixtures?|test-?(data|utils?|helpers?|support))\//i.test(
    path,
  ) ||
  /(\.(snap|fixtures?\.\w+|mocks?\.\w+)|(^|\/)(test[._-]?(setup|utils?|helpers?)|setup[._-]?tests?|(vitest|jest)[._-]setup)\.\w+)$/i.test(
    path,
  );

export const isProse = (path: string): boolean =>
  !isFixture(path) &&
  (/\.(md|mdx|markdown|rst|adoc)$/i.test(path) ||
    /^(LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|CHANGELOG|CODEOWNERS)(\.txt)?$/i.test(baseName(path)));

/** Code that a tool loads by its name. */
export const isToolConfig = (path: string): boolean =>
  // The first pattern is quick, and rules out most paths.
  /rc\.|\.(conf|preset|workspace)/.test(path) &&
  /^(\.[\w-]+rc|[\w.-]+\.(config|conf|preset|workspace)(\.[\w-]+)?)\.[cm]?[jt]s$/.test(baseName(path));

export const isBuildFolder = (path: string): boolean =>
  /(^|\/)(dist|build|lib|out|output|esm|cjs|es|umd|\.output|out-tsc)([._-][\w-]+)?(\/|$)/.test(path);
