// What the last final check found of each changed file's lines. It outlasts the fast checks after it, for `explain`.
import type { ChangedLinesOfFile, Tree, TreeId, Verdict } from '@oguard/model';
import type { Store } from '@oguard/store';

const SHELF = 'changed lines';

export interface ProvenLines extends ChangedLinesOfFile {
  /** The tree that was judged. */
  tree: TreeId;
}

export function keepProvenLines({ memos }: Store, { id: tree, files: blobs }: Tree, { changed_lines }: Verdict): void {
  if (!changed_lines?.files) return;
  const entries = changed_lines.files.map((file) => ({
    name: file.path,
    stamp: blobs.get(file.path)!,
    value: { ...file, tree },
  }));
  const outdated = memos.names(SHELF).filter((path) => !entries.some(({ name }) => name === path));
  memos.putAll(SHELF, entries, outdated);
}

/** Undefined unless the file is as it was then. */
export const provenLinesOf = ({ memos }: Store, { files }: Tree, path: string): ProvenLines | undefined =>
  memos.get(SHELF, path, files.get(path) ?? '') as ProvenLines | undefined;
