// What a file's name says about a language other than JavaScript. The lowest libraries need this much to tell source from data.
// All else about a language is in its descriptor, in libs/languages.

interface FileNames {
  /** The usual one first. */
  endings: [string, ...string[]];
  /** Files that serve tests, in whatever folder they lie. */
  testSide?: RegExp;
}

const FILE_NAMES = {
  python: { endings: ['py', 'pyi'], testSide: /(^|\/)(test_[^/]*|[^/]*_test|conftest|tests)\.py$/ },
  rust: { endings: ['rs'], testSide: /(^|\/)tests?\.rs$/ },
  java: { endings: ['java'] },
} satisfies Record<string, FileNames>;

export type Language = keyof typeof FILE_NAMES;

export const LANGUAGE_NAMES = Object.keys(FILE_NAMES) as Language[];

const ALL: FileNames[] = Object.values(FILE_NAMES);
const BY_ENDING = new Map(LANGUAGE_NAMES.flatMap((name) => FILE_NAMES[name].endings.map((ending) => [`.${ending}`, name])));

export const USUAL_ENDINGS = ALL.map(({ endings }) => endings[0]);

export const OTHER_TEST_SIDE = new RegExp(ALL.flatMap(({ testSide }) => testSide?.source ?? []).join('|'));

export const languageOf = (path: string): Language | undefined => BY_ENDING.get(path.slice(path.lastIndexOf('.')));
