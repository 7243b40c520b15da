// Picks the changed tests whose old version should be run on the new code.
import { posix } from 'node:path';
import type { BaselineTests, ChangedFile } from '@oguard/model';
import { holdsOtherTests, isNamedAsOtherTest } from '@oguard/registry';
import { isNamedAsTest } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import type { TestHistory } from './history.ts';
import { runs, titleOf } from './outline.ts';

const onlyGainedLines = ({ changedLines, added }: ChangedFile): boolean =>
  changedLines === added.reduce((sum, [first, last]) => sum + last - first + 1, 0);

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
  const edited = diff.changes.filter((change) => {
    if (inline.includes(change.path)) return change.status === 'modified' && !onlyGrew(fileOf.get(change)!);
    if (change.status === 'added' || change.cosmetic || !testSide.has(oldPathOf(change))) return false;
    if (/\.snap(shot)?$/.test(posix.basename(change.path))) return !onlyGainedLines(change);
    const own = fileOf.get(change);
    return !own || !onlyGrew(own);
  });
  const isEdited = new Set(edited);
  const withTests = files.filter(({ change, before }) => isEdited.has(change) && before?.tests.length);
  const code = diff.changes.filter(({ path }) => !testSide.has(path));
  const removed = new Set(code.flatMap((change) => change.removed.map((name) => name.split('.').at(-1)!)));
  return {
    inline,
    displaced: withTests
      .filter(
        ({ before }) =>
          before!.imports.some(([, , name]) => removed.has(name)) ||
          before!.tests.some(({ names }) => [...names].some((name) => removed.has(name))),
      )
      .map(({ change }) => oldPathOf(change)),
    edited: edited.map(({ path }) => path),
    deleted: withTests
      .filter(({ change }) => change.status === 'deleted' && (isNamedAsTest(change.path) || isNamedAsOtherTest(change.path)))
      .map(({ change }) => change.path),
    rewritten: withTests.flatMap(({ before }) =>
      before!.tests
        .filter((test) => {
          const heir = successors.get(test);
          return (
            heir !== undefined &&
            runs(test) &&
            ![...test.values].every((value) => heir.values.has(value) || removed.has(value) || /^\.\.?\//.test(value))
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
