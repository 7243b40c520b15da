// What a path says about a file that is not JavaScript.
import type { LanguageDescriptor } from '@oguard/common';
import type { Provided, RepositoryModel } from '@oguard/model';
import { baseName, isCode, isInside, isLockfile, isToolConfig, languageOf, USUAL_ENDINGS } from '@oguard/util';
import { LANGUAGES } from './table.ts';

const ALL = Object.values(LANGUAGES);

/** A file counts as source only where an adapter found a unit of its language. Elsewhere it is data. */
export function claimsOf(roots: RepositoryModel['languages']): (path: string) => LanguageDescriptor | undefined {
  return (path) => {
    const language = roots && languageOf(path);
    return language && roots[language]?.some((root) => isInside(path, root)) ? LANGUAGES[language] : undefined;
  };
}

/** Globs of the source and build files of every language. */
export const OTHER_SOURCES = [...USUAL_ENDINGS.map((ending) => `*.${ending}`), ...ALL.flatMap(({ files }) => files.buildFiles)];

export const isNamedAsOtherTest = (path: string): boolean => ALL.some(({ tests }) => tests.named.test(path));

export const isOtherLockfile = (path: string): boolean => ALL.some(({ files }) => files.lockfiles.includes(baseName(path)));

export const isOtherManifest = (path: string): boolean => ALL.some(({ files }) => files.manifests.test(path));

export const isOtherSetting = (path: string): boolean => ALL.some(({ files }) => files.settings.test(baseName(path)));

/** No other language's check reads these. */
export const isJavaScriptTooling = (path: string): boolean =>
  isLockfile(path) || isToolConfig(path) || /^(package|project|nx|[tj]sconfig.*)\.json$|^pnpm-workspace/.test(baseName(path));

/** Whether a file of a unit can matter to a check of that unit. A folder may hold several languages. */
export const concerns = ({ language }: Provided, path: string): boolean =>
  language === undefined ||
  /(^|\/)resources\//.test(path) ||
  ((languageOf(path) ?? language) === language && !isCode(path) && !isJavaScriptTooling(path));
