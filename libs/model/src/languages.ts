// What a path says about a file that is not JavaScript.
import type { Capability, UnitCheck } from './extension.ts';
import { baseName, isCode, isInside, isLockfile, isToolConfig } from './files.ts';
import type { TreeId } from './repository.ts';

export type Language = 'python' | 'rust' | 'java';

/** A plugin's code, found and asked what it is. */
export interface LoadedPlugin {
  /** As the policy names it. */
  id: string;
  /** Its code in the repository, entry first. Undefined for a package. */
  files: string[] | undefined;
  /** A digest of its code. */
  stamp: string;
  /** The baseline, if its version of `files` runs because an edit waits for a person. */
  tree?: TreeId | undefined;
  capabilities: Capability[];
}

/** Where a command comes from, if an adapter gave it. */
export interface Provided {
  language?: Language;
  plugin?: LoadedPlugin;
  check: UnitCheck & { cwd: string };
}

const ENDINGS: Record<string, Language> = { py: 'python', pyi: 'python', rs: 'rust', java: 'java' };

export const languageOf = (path: string): Language | undefined => ENDINGS[/\.(pyi?|rs|java)$/.exec(path)?.[1] ?? ''];

/** A file counts as source only where an adapter found a unit of its language. Elsewhere it is data. */
export function claimsOf(roots: Partial<Record<Language, string[]>> | undefined): (path: string) => Language | undefined {
  return (path) => {
    const language = roots && languageOf(path);
    return language && roots[language]?.some((root) => isInside(path, root)) ? language : undefined;
  };
}

export const isNamedAsOtherTest = (path: string): boolean =>
  /(^|\/)(test_[^/]*\.py|[^/]*_test\.py|tests\/[^/]+\.rs|src\/test\/.*\/(Test[^/]*|[^/]*Tests?)\.java)$/.test(path);

export const isOtherLockfile = (path: string): boolean =>
  /^((Cargo|uv|poetry|pdm|Pipfile)\.lock|gradle\.lockfile)$/.test(baseName(path));

/** No other language's check reads these. */
export const isJavaScriptTooling = (path: string): boolean =>
  isLockfile(path) || isToolConfig(path) || /^(package|project|nx|[tj]sconfig.*)\.json$|^pnpm-workspace/.test(baseName(path));

/** Whether a file of a unit can matter to a check of that unit. A folder may hold several languages. */
export const concerns = ({ language }: Provided, path: string): boolean =>
  language === undefined ||
  /(^|\/)resources\//.test(path) ||
  ((languageOf(path) ?? language) === language && !isCode(path) && !isJavaScriptTooling(path));
