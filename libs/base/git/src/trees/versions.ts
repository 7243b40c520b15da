// Both versions of each file that differs between two trees, for showing the change to a person.
import type { Change, TreeId } from '@oguard/model';
import { contentsOf } from './blobs.ts';
import type { Trees } from './trees.ts';

export interface FileVersion {
  mode: string;
  id: string;
}

/** Some lines take the place of others. The places count from 0. */
export interface LineEdit {
  oldAt: number;
  removed: number;
  newAt: number;
  added: number;
}

export interface VersionedFile extends Pick<Change, 'path' | 'status' | 'from'> {
  before: FileVersion | undefined;
  after: FileVersion | undefined;
  /** Empty where git takes the file as binary, and for one that is added or deleted. Line endings make no difference. */
  edits: LineEdit[];
}

const RAW_ENTRY = /:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|\w\d*)\0([^\0]*)\0/g;
const PATCH = ['-p', '-U0', '--inter-hunk-context=0', '--full-index', '--ignore-cr-at-eol', '--no-ext-diff', '--no-color'];

const versionOf = (mode: string, id: string): FileVersion | undefined => (mode === '000000' ? undefined : { mode, id });

function editsIn(patch: string): LineEdit[] {
  return Array.from(patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g), (header) => {
    const [removed, added] = [Number(header[2] ?? 1), Number(header[4] ?? 1)];
    // For a side with no lines, git names the line before.
    return { oldAt: Number(header[1]) - Math.sign(removed), removed, newAt: Number(header[3]) - Math.sign(added), added };
  });
}

/** Undefined if git no longer has all that it needs of the trees. */
export function versionedFiles(trees: Trees, from: TreeId, to: TreeId): VersionedFile[] | undefined {
  if (![from, to].every((id) => /^[0-9a-f]{40,64}$/.test(id))) return undefined;
  if (trees.objects.borrows && !(trees.exists(from) && trees.exists(to))) return undefined;
  const diff = (...flags: string[]): string | undefined => {
    const { ok, stdout } = trees.objects.attempt([
      'diff-tree',
      '-r',
      '-M',
      '-l2000',
      ...flags,
      trees.whole(from),
      trees.whole(to),
    ]);
    return ok ? stdout.toString() : undefined;
  };
  const listing = diff('-z', '--raw', '--no-abbrev');
  if (listing === undefined) return undefined;
  const patches = (listing && diff(...PATCH, '--diff-filter=MR')) ?? '';
  const byIds = new Map(patches.split('\ndiff --git ').map((patch) => [/\nindex (\S+)/.exec(patch)?.[1], patch]));
  return Array.from(listing.matchAll(RAW_ENTRY), ([, oldMode, newMode, oldId, newId, oldPath, path]): VersionedFile => {
    const [before, after] = [versionOf(oldMode!, oldId!), versionOf(newMode!, newId!)];
    const edits = editsIn(byIds.get(`${oldId}..${newId}`) ?? '');
    if (oldPath !== undefined) return { path: path!, status: 'renamed', from: oldPath, before, after, edits };
    return { path: path!, status: !before ? 'added' : after ? 'modified' : 'deleted', before, after, edits };
  });
}

/** A blob that git no longer has is left out. One beyond the limits has a size and no bytes. */
export function readWithin(
  { objects }: Trees,
  ids: string[],
  most: { each: number; all: number },
): Map<string, { size: number; bytes: Buffer | undefined }> {
  if (ids.length === 0) return new Map();
  const sizes = objects.run(['cat-file', '--batch-check=%(objectsize)'], { input: `${ids.join('\n')}\n` }).split('\n');
  const present = ids.map((id, index) => ({ id, size: Number(sizes[index]) })).filter(({ size }) => !Number.isNaN(size));
  let total = 0;
  const readable = present
    .toSorted((a, b) => a.size - b.size)
    .filter(({ size }) => size <= most.each && (total += size) <= most.all)
    .map(({ id }) => id);
  const contents = new Map(contentsOf(objects, readable).map((bytes, index) => [readable[index], bytes]));
  return new Map(present.map(({ id, size }) => [id, { size, bytes: contents.get(id) }]));
}
