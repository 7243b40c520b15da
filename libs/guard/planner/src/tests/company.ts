// A runner such as Mocha runs all its files in one process, where one can break another that imports nothing which changed.
// Where the code shows a way for that, final mode runs those files together, in the runner's order.
import { pathsOf, setupFilesOf } from '@oguard/impact';
import { changesProcess, keepsState } from '@oguard/javascript';
import type { SelectedTest, Suite } from '@oguard/model';
import { buildId } from '@oguard/os';
import { getOrInsert, isCode, isInside } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Company } from './together.ts';

type Input = Pick<PlanInput, 'repository' | 'change' | 'analysis'>;

export const companiesIn = (input: Input, suites: Suite[], selected: SelectedTest[]): Company[] =>
  suites.flatMap((suite) => companyOf(input, suite, selected) ?? []);

function companyOf(input: Input, suite: Suite, selected: SelectedTest[]): Company | undefined {
  const reaching = selected.filter((test) => test.suite === suite && test.file !== undefined && test.covers.length > 0);
  const cause = changeToProcess(input, suite, new Set(reaching.flatMap(({ covers }) => covers))) ?? mockerAmong(input, reaching);
  if (cause) return { suite, files: suite.tests, reason: `it runs in one process with ${cause}, which may leave state behind` };
  if (reaching.length === 0) return undefined;

  const walker = input.analysis.walker(suite);
  const users = new Map<string, string[]>();
  for (const file of suite.tests)
    for (const [path, depth] of walker.from([file, ...setupFilesOf(suite, file)]).files)
      if (depth > 0 && isCode(path)) getOrInsert(users, path, () => []).push(file);
  const reached = new Set(reaching.map(({ file }) => file!));
  const shared = [...users].filter(([, files]) => files.length > 1 && files.some((file) => reached.has(file)));
  const stateful = withState(
    input,
    suite,
    shared.map(([path]) => path),
  );
  if (stateful.length === 0) return undefined;
  const members = new Set(stateful.flatMap((path) => users.get(path)!));
  return {
    suite,
    files: suite.tests.filter((file) => members.has(file)),
    reason: `it runs in one process with tests that the change reaches, and shares the state of ${stateful[0]} with them`,
  };
}

/** A changed file that may act on the whole process, or did. What a test no longer sets up, another may have relied on. */
function changeToProcess({ analysis, change }: Input, { command }: Suite, covered: ReadonlySet<string>): string | undefined {
  const bearing = analysis.changes.filter(
    ({ path, status, cosmetic }) =>
      isCode(path) &&
      !cosmetic &&
      (covered.has(path) || (status === 'deleted' && isInside(path, command.cwd) && analysis.graph.isTestSide(path))),
  );
  return bearing.find((each) => {
    const now = change.subject.files.has(each.path) ? analysis.read([each.path]) : [];
    const before = pathsOf(each).flatMap((path) => analysis.readBaseline(path) ?? []);
    return [...now, ...before].some((text) => changesProcess(each.path, text));
  })?.path;
}

/** Its mock stays for later files, and may lack an export that the change has added. */
function mockerAmong({ analysis }: Input, tests: SelectedTest[]): string | undefined {
  const files = tests.map(({ file }) => file!);
  return files[analysis.read(files).findIndex((text) => /\bmock\.module\(/.test(text))];
}

function withState({ repository, change, analysis }: Input, { command }: Suite, paths: string[]): string[] {
  const { memos } = repository.store;
  const blobs = new Map(
    paths.flatMap((path) => (change.subject.files.has(path) ? [[path, change.subject.files.get(path)!]] : [])),
  );
  const known = (memos.get('module state', command.id, buildId()) ?? {}) as Record<string, boolean>;
  const unread = [...blobs.keys()].filter((path) => known[blobs.get(path)!] === undefined);
  if (unread.length > 0) {
    const texts = analysis.read(unread);
    unread.forEach((path, index) => (known[blobs.get(path)!] = keepsState(path, texts[index]!)));
    const present = new Set(change.subject.files.values());
    const kept = Object.entries(known).filter(([blob]) => present.has(blob));
    memos.put('module state', command.id, buildId(), Object.fromEntries(kept));
  }
  return [...blobs.keys()].filter((path) => known[blobs.get(path)!]);
}
