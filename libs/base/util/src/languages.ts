// What a file's name says about a language other than JavaScript. The lowest libraries need this much to tell source from data.
// All else about a language is in its descriptor, in libs/languages.

interface FileNames {
  /** The usual one first. */
  endings: [string, ...string[]];
  /** Files that serve tests, in whatever folder they lie. */
  testSide?: RegExp;
  /** Folders in which its tools keep what they can work out again. No check has them as input. */
  caches?: string[];
  /** Other folders that its tools fill in a project, whether or not a test runs. */
  workFolders?: string[];
  /** The folders below the user's home that its tools write to. */
  inHome?: string[];
}

const FILE_NAMES = {
  python: {
    endings: ['py', 'pyi'],
    testSide: /(^|\/)(test_[^/]*|[^/]*_test|conftest|tests)\.py$/,
    caches: ['__pycache__', '.pytest_cache'],
    workFolders: ['.tox', '.nox', '.hypothesis'],
  },
  rust: { endings: ['rs'], testSide: /(^|\/)tests?\.rs$/, workFolders: ['target'], inHome: ['.cargo'] },
  java: { endings: ['java'], caches: ['.gradle'], workFolders: ['target'], inHome: ['.gradle', '.m2'] },
} satisfies Record<string, FileNames>;

export type Language = keyof typeof FILE_NAMES;

export const LANGUAGE_NAMES = Object.keys(FILE_NAMES) as Language[];

const ALL: FileNames[] = Object.values(FILE_NAMES);
const BY_ENDING = new Map(LANGUAGE_NAMES.flatMap((name) => FILE_NAMES[name].endings.map((ending) => [`.${ending}`, name])));

export const USUAL_ENDINGS = ALL.map(({ endings }) => endings[0]);

export const LANGUAGE_CACHES = ALL.flatMap(({ caches = [] }) => caches);

export const LANGUAGE_WORK_FOLDERS = ALL.flatMap(({ workFolders = [] }) => workFolders);

export const LANGUAGE_HOME_FOLDERS = ALL.flatMap(({ inHome = [] }) => inHome);

export const OTHER_TEST_SIDE = new RegExp(ALL.flatMap(({ testSide }) => testSide?.source ?? []).join('|'));

export const languageOf = (path: string): Language | undefined => BY_ENDING.get(path.slice(path.lastIndexOf('.')));
