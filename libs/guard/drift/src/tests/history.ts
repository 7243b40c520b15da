// Traces what became of each test in the changed files.
import { posix } from 'node:path';
import { WHOLE_FILE_TITLE } from '@oguard/common';
import { isRelative, stemOf } from '@oguard/impact';
import type { ChangedFile, FileOutline, Suite, TestOutline, Tree } from '@oguard/model';
import { baseName, folderOf, isCode, isFixture, isInside, isNamedAsTest } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { helpersOf } from './helpers.ts';
import { outlineTests } from './outline.ts';
import { findSuccessors } from './successors.ts';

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
      ? { ...found, tests: found.tests.filter((test) => test.path[0] !== WHOLE_FILE_TITLE) }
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
    successors: findSuccessors(old, now, (test) => renamed.get(test.file) ?? test.file),
    orphans: new Set(orphans),
  };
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
