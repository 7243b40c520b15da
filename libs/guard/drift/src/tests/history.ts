import { posix } from 'node:path';
import { isRelative, stemOf } from '@oguard/impact';
import type { ChangedFile, FileOutline, Suite, TestOutline, Tree } from '@oguard/model';
import { baseName, folderOf, groupBy, isCode, isFixture, isInside, isNamedAsTest } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { helpersOf } from './helpers.ts';
import { outlineTests } from './outline.ts';

export const titleOf = ({ path }: TestOutline): string => path.join(' > ');

export const runs = (test: TestOutline): boolean => !test.hindrance?.always;

/** What became of the tests in the changed files. */
export interface TestHistory {
  files: { change: ChangedFile; before: FileOutline | undefined; after: FileOutline | undefined }[];
  old: TestOutline[];
  now: TestOutline[];
  /** For each old test that can still be found: where it is. Tests that were folded into one table share theirs. */
  successors: Map<TestOutline, TestOutline>;
  /** Old tests of code that the change removes. */
  orphans: Set<TestOutline>;
}

const SIMILAR = 0.5;
/** A rewritten test is looked for among so many new ones, and among those that share a word with it which no more have. */
const MOST_COMPARED = 200;

export function traceTests(diff: Diff, suites: Suite[]): TestHistory {
  const listed = new Set(suites.flatMap(({ tests }) => tests));
  const { graph } = diff.analysis;
  const mayHoldInlineTests = (path: string): boolean => graph.languageAt(path)?.tests.inline !== undefined;
  const isTest = (path: string): boolean =>
    (isCode(path) || graph.languageAt(path) !== undefined) &&
    (listed.has(path) || (!isFixture(path) && (isNamedAsTest(path) || graph.isTestSide(path) || mayHoldInlineTests(path))));
  const outline = (tree: Tree, path: string): FileOutline | undefined => {
    const [text] = diff.readAll(tree, [path]);
    const found = text !== undefined && isTest(path) ? outlineTests(path, text, helpersOf(diff, tree, path)) : undefined;
    // A helper's own assertions are no test.
    return found && !listed.has(path) && !isNamedAsTest(path)
      ? { ...found, tests: found.tests.filter((test) => test.path[0] !== '(the whole file)') }
      : found;
  };
  const files = diff.changes
    .filter((change) => !change.cosmetic && !change.syntaxError && (isTest(change.path) || isTest(oldPathOf(change))))
    .map((change) => ({
      change,
      before: outline(diff.baseline, oldPathOf(change)),
      after: outline(diff.tree, change.path),
    }))
    // A dialect that we cannot parse must not read as a file that lost its tests.
    .filter(({ change, after }) => after !== undefined || change.status === 'deleted' || !isTest(change.path));
  // A file that no runner lists cannot take over tests from one that a runner does.
  const isIdle = ({ path, status }: ChangedFile): boolean =>
    status === 'added' &&
    !listed.has(path) &&
    !mayHoldInlineTests(path) &&
    !/-d\.|types?[.-]/.test(baseName(path)) &&
    graph.importersOf(path).length === 0 &&
    suites.some(({ command, tests }) => tests.length > 0 && isInside(path, command.cwd)) &&
    !suites.some(({ command, tests }) => tests.length === 0 && isInside(path, command.cwd)) &&
    files.some(({ change }) => listed.has(change.path));
  const old = files.flatMap(({ before }) => before?.tests ?? []);
  const now = files.flatMap(({ change, after }) => (isIdle(change) ? [] : (after?.tests ?? [])));
  const renamed = new Map(diff.changes.map((change) => [oldPathOf(change), change.path]));
  const isOrphan = losesSubject(diff);
  const orphans = files.flatMap(({ before }) => before?.tests.filter((test) => isOrphan(test, before)) ?? []);
  return {
    files,
    old,
    now,
    successors: match(old, now, (test) => renamed.get(test.file) ?? test.file),
    orphans: new Set(orphans),
  };
}

function match(old: TestOutline[], now: TestOutline[], fileOf: (test: TestOutline) => string): Map<TestOutline, TestOutline> {
  const successors = new Map<TestOutline, TestOutline>();
  const taken = new Set<TestOutline>();
  const pair = (test: TestOutline, successor: TestOutline): void => {
    successors.set(test, successor);
    taken.add(successor);
  };
  const keys: ((test: TestOutline, file: string) => string)[] = [
    (test, file) => `${file} ${titleOf(test)} ${test.body}`,
    (test) => `${test.path.at(-1)} ${test.body}`,
    (test, file) => `${file} ${test.body}`,
    (test) => test.body,
    (test, file) => `${file} ${titleOf(test)}`,
    (test, file) => `${file} ${test.path.at(-1)}`,
    (test) => titleOf(test),
  ];
  for (const keyOf of keys) {
    const pools = groupBy(
      now.filter((test) => !taken.has(test)),
      (test) => keyOf(test, test.file),
    );
    for (const test of old.filter((each) => !successors.has(each))) {
      const pool: TestOutline[] = pools.get(keyOf(test, fileOf(test))) ?? [];
      const [found] = pool.splice(
        Math.max(
          0,
          pool.findIndex((each) => runs(each) === runs(test)),
        ),
        1,
      );
      if (found) pair(test, found);
    }
  }
  const tokens = new Map([...old, ...now].map((test) => [test, new Set([...test.names, ...test.values])]));
  const places = new Map(now.map((test, index) => [test, index]));
  const free = new Set(now.filter((test) => !taken.has(test)));
  const users = groupBy(
    [...free].flatMap((test) => [...tokens.get(test)!].map((token) => ({ token, test }))),
    ({ token }) => token,
  );
  for (const test of old.filter((each) => !successors.has(each))) {
    const own = [...tokens.get(test)!];
    const likeness = (other: TestOutline): number => {
      const shared = own.filter((token) => tokens.get(other)!.has(token)).length;
      // A table holds many tests, so it need only contain this one.
      return shared / (other.cases === 1 ? own.length + tokens.get(other)!.size - shared : own.length);
    };
    const candidates = new Set<TestOutline>();
    for (const other of free) if (candidates.add(other).size === MOST_COMPARED) break;
    for (const group of own.map((token) => users.get(token) ?? []).filter(({ length }) => length <= MOST_COMPARED))
      for (const user of group) if (free.has(user.test)) candidates.add(user.test);
    const [best] = [...candidates]
      .map((other) => ({ other, score: likeness(other) }))
      .filter(({ score }) => score >= SIMILAR)
      .toSorted((a, b) => b.score - a.score || places.get(a.other)! - places.get(b.other)!);
    if (best) pair(test, best.other);
    if (best?.other.cases === 1) free.delete(best.other);
  }
  return successors;
}

/** Whether a test uses something that the change takes away and does not put back elsewhere. */
function losesSubject(diff: Diff): (test: TestOutline, file: FileOutline) => boolean {
  const code = diff.changes.filter(({ role }) => role !== 'test' && role !== 'prose');
  const arrived = new Set(code.flatMap(({ newExports }) => newExports));
  const gone = new Set(
    code.flatMap(({ removed }) => removed).filter((name) => !arrived.has(name.split('.')[0]!) && name !== 'default'),
  );
  const members = [...gone].flatMap((name) => (name.includes('.') ? [name.split('.').at(-1)!] : []));
  const deleted = code
    .filter(({ status, removed }) => status === 'deleted' && !removed.some((name) => name !== 'default' && arrived.has(name)))
    .map(({ path }) => stemOf(path));
  const goneProjects = code
    .filter(({ status, path }) => status === 'deleted' && /\/(package|project)\.json$/.test(path))
    .map(({ path }) => folderOf(path));
  return (test, { imports }) => {
    if (gone.size + deleted.length + goneProjects.length === 0) return false;
    const named = baseName(stemOf(test.file)).replace(/[._-](test|spec)(-d)?$/, '');
    const wentTogether =
      !diff.tree.files.has(test.file) &&
      (deleted.some((stem) => baseName(stem) === named && named !== 'index') ||
        goneProjects.some((folder) => isInside(test.file, folder)));
    const used = imports.filter(([local]) => test.names.has(local));
    return (
      wentTogether ||
      members.some((name) => test.names.has(name)) ||
      used.some(([, specifier, name]) => {
        const target = stemOf(posix.join(posix.dirname(test.file), specifier));
        const whole = name === '*' || name === 'default';
        return (
          (isRelative(specifier) && (deleted.includes(target) || deleted.includes(`${target}/index`))) ||
          gone.has(name) ||
          (whole && [...gone].some((each) => test.names.has(each)))
        );
      })
    );
  };
}
