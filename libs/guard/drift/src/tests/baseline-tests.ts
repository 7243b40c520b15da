// Picks the changed tests whose old version should be run on the new code.
import { posix } from 'node:path';
import type { BaselineTests, ChangedFile, TestOutline } from '@oguard/model';
import { holdsOtherTests, isNamedAsOtherTest } from '@oguard/registry';
import { isCode, languageOf } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { carryRenames, type Carried } from '../renames/carry.ts';
import { renamesIn } from '../renames/find.ts';
import type { TestHistory } from './history.ts';
import { runs, titleOf } from './outline.ts';

const onlyGainedLines = ({ changedLines, added }: ChangedFile): boolean =>
  changedLines === added.reduce((sum, [first, last]) => sum + last - first + 1, 0);

/** The old versions of those changed files that take up a rename, with it carried through. */
function withRenames(diff: Diff, changes: ChangedFile[], testSide: ReadonlySet<string>): Map<ChangedFile, Carried> {
  const readable = changes.filter(
    ({ path, status }) => status !== 'deleted' && (isCode(path) || languageOf(path) || path.endsWith('.snap')),
  );
  const renames = readable.length > 0 ? renamesIn(diff, testSide) : undefined;
  if (!renames || renames.isEmpty) return new Map();
  return new Map(
    readable.flatMap((change) => {
      const [from, to] = [oldPathOf(change), change.path];
      const carried = carryRenames(renames, [from, diff.before(from)!], [to, diff.now(to)!]);
      return carried ? [[change, carried] as const] : [];
    }),
  );
}

/** Sorts the changed tests, helpers and snapshots by whether their old version can say anything that the new one does not. */
export function findBaselineTests(diff: Diff, history: TestHistory, testSide: ReadonlySet<string>): BaselineTests {
  const { files, successors } = history;
  const onlyGrew = ({ change, before, after }: TestHistory['files'][number]): boolean => {
    if (!before || !after || before.tests.length === 0 || change.from !== undefined) return false;
    const [had, has] = [before, after].map(({ surroundings }) => new Set(surroundings.map(({ digest }) => digest))) as [
      Set<string>,
      Set<string>,
    ];
    const imports = new Set(after.imports.map((entry) => entry.join(' ')));
    const declared = new Set(
      after.surroundings.length > before.surroundings.length ? before.tests.flatMap(({ names }) => [...names]) : [],
    );
    const shadowing = diff
      .addedLines(change)
      .some(({ text }) => declared.has(/^\s*(?:const|let|var|function|class)\s+(\w+)/.exec(text)?.[1] ?? ''));
    return (
      !shadowing &&
      before.imports.every((entry) => imports.has(entry.join(' '))) &&
      before.surroundings.every(({ digest }) => has.has(digest)) &&
      after.surroundings.every(({ digest, acts }) => had.has(digest) || !acts) &&
      !diff.addedLines(change).some(({ text }) => /^import\s*['"]/.test(text)) &&
      before.tests.filter(runs).every((test) => {
        const heir = successors.get(test);
        return (
          heir?.file === change.path &&
          heir.body === test.body &&
          heir.hindrance?.how === test.hindrance?.how &&
          heir.tables.join() === test.tables.join()
        );
      })
    );
  };
  const inline = files
    .filter(({ change: { path }, before, after }) => !testSide.has(path) && (before?.tests.length || after?.tests.length))
    .filter(({ change }) => holdsOtherTests(change.path, diff.before(oldPathOf(change)), diff.now(change.path)))
    .map(({ change }) => change.path);
  const fileOf = new Map(files.map((file) => [file.change, file]));
  const touched = diff.changes.filter((change) => {
    if (inline.includes(change.path)) return change.status === 'modified' && !onlyGrew(fileOf.get(change)!);
    if (change.status === 'added' || change.cosmetic || !testSide.has(oldPathOf(change))) return false;
    if (/\.snap(shot)?$/.test(posix.basename(change.path))) return !onlyGainedLines(change);
    const own = fileOf.get(change);
    return !own || !onlyGrew(own);
  });
  const carried = withRenames(
    diff,
    touched.filter(({ path }) => testSide.has(path)),
    testSide,
  );
  const edited = touched.filter((change) => !carried.get(change)?.isAll);
  const isEdited = new Set(edited);
  const withTests = files.filter(({ change, before }) => isEdited.has(change) && before?.tests.length);
  const code = diff.changes.filter(({ path }) => !testSide.has(path));
  const removed = new Set(code.flatMap((change) => change.removed.map((name) => name.split('.').at(-1)!)));
  const onlyRenamed = new Set([...carried].flatMap(([{ path }, { isAll }]) => (isAll ? [path] : [])));
  const textOf = ({ body, tables }: TestOutline): string => [body, ...tables].join();
  const known = new Set(history.old.filter(runs).map(textOf));
  return {
    inline,
    written: history.now
      .filter((test) => runs(test) && !known.has(textOf(test)) && !onlyRenamed.has(test.file))
      .map(({ file, path, line }) => ({ file, path, line })),
    displaced: withTests
      .filter(({ change, before }) => {
        const left = carried.get(change)?.text.split(/[^\p{L}\d_$]+/u);
        const isLost = (name: string): boolean => removed.has(name) && (left?.includes(name) ?? true);
        return before!.imports.some(([, , name]) => isLost(name)) || before!.tests.some(({ names }) => [...names].some(isLost));
      })
      .map(({ change }) => oldPathOf(change)),
    renamed: [...carried].map(([change, { text }]) => [oldPathOf(change), text]),
    edited: edited.map(({ path }) => path),
    deleted: withTests
      .filter(({ change }) => change.status === 'deleted' && (isCode(change.path) || isNamedAsOtherTest(change.path)))
      .map(({ change }) => change.path),
    rewritten: withTests.flatMap(({ change, before }) =>
      before!.tests
        .filter((test) => {
          const heir = successors.get(test);
          // Other languages' values keep their quotes.
          const isName = (value: string): boolean =>
            removed.has(value) || carried.get(change)?.names.has(value.replace(/^["']|["']$/g, '')) === true;
          return (
            heir !== undefined &&
            runs(test) &&
            ![...test.values].every((value) => heir.values.has(value) || isName(value) || /^\.\.?\//.test(value))
          );
        })
        .map((test) => ({ file: test.file, title: titleOf(test), line: test.line })),
    ),
    moved: history.old.flatMap((test) => {
      const heir = successors.get(test);
      return heir ? [{ from: test.file, was: titleOf(test), file: heir.file, title: titleOf(heir), line: heir.line }] : [];
    }),
    hollow: files
      .filter(
        ({ change, after }) =>
          change.status === 'added' && after?.tests.every(({ assertions }) => assertions.length === 0) && after.tests.length > 0,
      )
      .map(({ change }) => change.path),
  };
}
