// What a path says about a file that is not JavaScript.
import type { Language, Provided } from '@oguard/model';
import { baseName, isCode, isInside, isLockfile, isToolConfig, languageOf } from '@oguard/util';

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
