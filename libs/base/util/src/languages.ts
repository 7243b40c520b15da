// What a file's name says about a language other than JavaScript. The lowest libraries need this much to tell source from data.
// All else about a language is in its descriptor, in libs/languages.
import type { FileNames } from './file-names.ts';
import { FILE_NAMES } from './gathered-file-names.ts';

export type Language = keyof typeof FILE_NAMES;

export const LANGUAGE_NAMES = Object.keys(FILE_NAMES) as Language[];

const ALL: FileNames[] = Object.values(FILE_NAMES);
const BY_ENDING = new Map(LANGUAGE_NAMES.flatMap((name) => FILE_NAMES[name].endings.map((ending) => [`.${ending}`, name])));

export const USUAL_ENDINGS = ALL.map(({ endings }) => endings[0]);

export const LANGUAGE_CACHES = ALL.flatMap(({ caches = [] }) => caches);

export const LANGUAGE_WORK_FOLDERS = ALL.flatMap(({ workFolders = [] }) => workFolders);

export const LANGUAGE_HOME_FOLDERS = ALL.flatMap(({ inHome = [] }) => inHome);

export const OTHER_TEST_SIDE = new RegExp(ALL.flatMap(({ testSide }) => testSide ?? []).join('|'));

export const languageOf = (path: string): Language | undefined => BY_ENDING.get(path.slice(path.lastIndexOf('.')));
