// What the last final check found of each changed file's lines. It outlasts the fast checks after it, for `explain`.
import type { ChangedLinesOfFile, ComparisonRecord, Tree, TreeId, Verdict } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';

const SHELF = 'changed lines';

export interface ProvenLines extends ChangedLinesOfFile {
  /** The tree that was judged. */
  tree: TreeId;
  compared: ComparisonRecord[];
}

export function keepProvenLines(
  { memos }: Store,
  { id: tree, files: blobs }: Tree,
  { changed_lines, compared_functions = [] }: Verdict,
): void {
  if (!changed_lines?.files) return;
  // A function that only lost lines has none that are measured.
  const files = new Map<string, ChangedLinesOfFile>([
    ...compared_functions.map(({ file: path }): [string, ChangedLinesOfFile] => [path, { path, lines: [] }]),
    ...changed_lines.files.map((file) => [file.path, file] as const),
  ]);
  const entries = [...files].map(([path, file]) => ({
    name: path,
    stamp: blobs.get(path)!,
    value: { ...file, tree, compared: compared_functions.filter((each) => each.file === path) },
  }));
  const outdated = memos.names(SHELF).filter((path) => !entries.some(({ name }) => name === path));
  memos.putAll(SHELF, entries, outdated);
}

/** Undefined unless the file is as it was then. */
export const provenLinesOf = ({ memos }: Store, { files }: Tree, path: string): ProvenLines | undefined =>
  memos.get(SHELF, path, files.get(path) ?? '') as ProvenLines | undefined;

/** Of every file that is as it was then. */
export function provenLinesIn({ store, trees }: Repository, tree: string): ProvenLines[] {
  const paths = store.memos.names(SHELF);
  if (paths.length === 0 || !trees.exists(tree as TreeId)) return [];
  return paths.flatMap((path) => provenLinesOf(store, trees.list(tree as TreeId), path) ?? []);
}
