// Finds the tests and checks that a contract refers to.
import { objectivesOf } from '@oguard/contract';
import type { Contract, Project, TestCase } from '@oguard/model';
import { languageOfFile } from '@oguard/registry';
import { baseName, groupBy, isInside, languageOf, memoize, unique, USUAL_ENDINGS, wordsOf } from '@oguard/util';

export type TestRef = { file: string; title?: string } | { project: string; words: string[] };

const SOURCE_FILE = new RegExp(`\\.([cm]?[jt]sx?|${USUAL_ENDINGS.join('|')})$`);

/** `path/to/file.test.ts::title`, a file alone, or `project.words_of_title`. */
export function parseTestRef(ref: string): TestRef {
  const [path = '', ...title] = ref.split('::');
  const file = path.replaceAll('\\', '/').replace(/^\.\//, '');
  if (title.length > 0) return { file, title: title.join('::') };
  const dot = ref.lastIndexOf('.');
  return dot < 0 || SOURCE_FILE.test(ref) ? { file } : { project: ref.slice(0, dot), words: wordsOf(ref.slice(dot + 1)) };
}

const plain = (text: string): string => wordsOf(text).join(' ');

const withSpaces = (text: string): string => text.replace(/([a-z\d])([A-Z])/g, '$1 $2');

/** Where a test is a function, its name stands for its title: `test_keeps_the_total[1]`, or `keepsTheTotal`. */
const asSentence = (title: string): string =>
  /^\w+([[(].*)?$/.test(title) ? withSpaces(title.replace(/[[(].*/, '')).replace(/^test[_ ]/, '') : title;

function lookup(titlesOf: (path: string[]) => string[]): (tests: TestCase[], title: string) => TestCase[] {
  const indexOf = memoize((tests: TestCase[]) =>
    groupBy(
      tests.flatMap((test) => unique(titlesOf(test.path)).map((title) => ({ title, test }))),
      ({ title }) => title,
    ),
  );
  return (tests, title) =>
    indexOf(tests)
      .get(title)
      ?.map(({ test }) => test) ?? [];
}

const asWritten = lookup((path) => [...path, path.join(' > ')]);
const inPlainWords = lookup((path) => [path.at(-1)!, path.join(' '), asSentence(path.at(-1)!)].map(plain));
const plainTitleOf = memoize(({ path }: TestCase) => ` ${plain(path.join(' '))} `);

export const testsTitled = (tests: TestCase[], statement: string): TestCase[] =>
  plain(statement) === '' ? [] : inPlainWords(tests, plain(statement));

export function testsMatching(ref: TestRef, tests: TestCase[]): TestCase[] {
  if ('words' in ref) return tests.filter((test) => holdsWords(plainTitleOf(test), ref.words));
  const { title } = ref;
  if (title === undefined) return tests;
  // From the strictest reading to the loosest: `a < b` and `a > b` differ in punctuation alone.
  const exact = [asWritten, testsTitled].map((reading) => reading(tests, title)).find((found) => found.length > 0);
  const words = ` ${plain(title)} `;
  return exact ?? (words.trim() === '' ? [] : tests.filter((test) => plainTitleOf(test).includes(words)));
}

/** `text` is plain words, with a space at each end. */
const holdsWords = (text: string, words: string[]): boolean =>
  words.length > 0 && words.every((word) => ['', 's', 'es'].some((ending) => text.includes(` ${word}${ending} `)));

export interface TestCorpus {
  projects: Project[];
  /** The files that may be tests. */
  files: string[];
  has(path: string): boolean;
  read(paths: string[]): string[];
}

/** The test files that may hold a contract's evidence. */
export interface BoundTests {
  /** The files that each test reference can mean. */
  referenced: Map<string, string[]>;
  /** The files to run, each with the reason. */
  reasons: Map<string, string>;
}

/** The files in which the contract's evidence may be: for each test reference, and for tests titled like a criterion. */
export function testFilesFor(contract: Contract, corpus: TestCorpus): BoundTests {
  const referenced = new Map<string, string[]>();
  const reasons = new Map<string, string>();
  const criteria = contract.acceptance.filter((criterion) => !criterion.notApplicable);
  const texts = new Map(
    corpus
      .read(criteria.length > 0 ? corpus.files : [])
      .map((text, index) => [
        corpus.files[index]!,
        ` ${plain(languageOf(corpus.files[index]!) ? `${text} ${withSpaces(text)}` : text)} `,
      ]),
  );
  for (const { id, statement, require } of criteria) {
    const words = plain(statement);
    for (const [file, text] of texts)
      if (words !== '' && text.includes(words)) reasons.set(file, `it may hold a test titled like ${id}`);
    for (const ref of require.flatMap((requirement) => ('test' in requirement ? [requirement.test] : []))) {
      const parsed = parseTestRef(ref);
      const within =
        'file' in parsed
          ? [parsed.file].filter((file) => corpus.has(file)).map((file) => runBy(file, corpus))
          : filesOfProject(parsed.project, corpus);
      // Titles may be generated, so with no file that spells the words, all are run.
      const likely = 'words' in parsed ? within.filter((file) => holdsWords(texts.get(file) ?? '', parsed.words)) : [];
      referenced.set(ref, within);
      for (const file of likely.length > 0 ? likely : within) reasons.set(file, `it is bound to ${id}`);
    }
  }
  return { referenced, reasons };
}

/** The listed file whose run reports a file's tests. */
function runBy(file: string, { files }: TestCorpus): string {
  const targets = languageOfFile(file)?.tests.targets;
  if (!targets || files.includes(file)) return file;
  return targets.targetOf(file, files) ?? file;
}

/** In a single package, the name may be that of a folder or a test file. */
function filesOfProject(name: string, { projects, files }: TestCorpus): string[] {
  const project =
    projects.find((each) => each.name === name) ??
    projects.find((each) => [baseName(each.name), baseName(each.root)].includes(name));
  return files.filter((file) => (project ? isInside(file, project.root) : file.split(/[/.]/).includes(name)));
}

/** The checks that a contract asks for by name, each with the reason. */
export function checksNamedBy(contract: Contract): Map<string, string> {
  const reasons = [
    ...contract.acceptance.flatMap(({ id, require, notApplicable }) =>
      require.flatMap((requirement) =>
        'check' in requirement && !notApplicable ? [[requirement.check, `it is bound to ${id}`] as const] : [],
      ),
    ),
    ...contract.invariants.map(({ id, check }) => [check, `it holds the invariant ${id}`] as const),
    ...objectivesOf(contract).flatMap(({ reproduction, forward, compatibility, recovery, security }) =>
      Object.entries({
        reproduction: reproduction && 'check' in reproduction ? reproduction.check : undefined,
        forward,
        compatibility,
        recovery,
        security,
      }).flatMap(([role, name]) => (name === undefined ? [] : [[name, `it is the ${role} check`] as const])),
    ),
  ];
  return new Map(unique(reasons));
}

export const metricsOf = ({ kind, metric }: Contract): string[] =>
  kind === 'improvement' && metric ? [metric, ...(metric.hold ?? [])].map(({ check }) => check) : [];

/** The title in a test file's text that says a criterion's statement, alone or after the title of its group. */
export function titleLike(text: string, statement: string): string | undefined {
  const wanted = plain(statement);
  const titles = Array.from(text.matchAll(/\b(?:it|test)(?:\.\w+)*\(\s*(['"`])(.+?)\1/g), (match) => match[2]!);
  return titles.find((title) => {
    const words = plain(title);
    const group = wanted.slice(0, -words.length).trim();
    return words !== '' && ` ${wanted}`.endsWith(` ${words}`) && plain(text).includes(group);
  });
}
