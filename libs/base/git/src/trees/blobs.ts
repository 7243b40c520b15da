// A tree names each file's content by a git id. A link, an executable or a submodule has a word after the id, so that cache keys differ.
import { decodeText } from '@oguard/os';
import { LARGEST_FILE, type Objects } from './objects.ts';

const KINDS: Record<string, string> = { '100755': ' executable', '120000': ' link', '160000': ' submodule' };
const FILTERED = ' filtered ';

export const blobName = (mode: string, id: string): string => id + (KINDS[mode] ?? '');

/** Names content that git stores through a filter. The path is needed to find that filter. */
export const asFiltered = (blob: string, path: string): string => blob + FILTERED + path;

export const isFiltered = (blob: string | undefined): boolean => blob?.includes(FILTERED) ?? false;
export const isExecutable = (blob: string | undefined): boolean => blob?.includes(' executable') ?? false;
export const isLink = (blob: string | undefined): boolean => blob?.endsWith(' link') ?? false;
/** A submodule whose files are not here. */
export const isPointer = (blob: string | undefined): boolean => blob?.endsWith(' submodule') ?? false;

const idOf = (blob: string): string => blob.split(' ', 1)[0]!;

// Texts that stand for a file which has none to read. They begin as binary files do, so no rule looks into them.
const UNREAD = '\0unread ';
const LINK = '\0link ';
export const HUGE_FILE = `${UNREAD}huge `;
export const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:ext-.*\n)*oid sha256:(\w{64})\n/;

/** The file is too large, is kept by Git LFS, or was never fetched. */
export const isUnread = (text: string): boolean => text.startsWith(UNREAD);

export const linkTarget = (text: string): string | undefined => (text.startsWith(LINK) ? text.slice(LINK.length) : undefined);

export function readBlobs(objects: Objects, blobs: string[]): string[] {
  const contents = contentsOf(objects, blobs.map(idOf));
  return blobs.map((blob, index) => {
    const content = contents[index];
    if (isPointer(blob)) return '';
    if (content === undefined) return UNREAD + idOf(blob);
    if (isLink(blob)) return LINK + content.toString();
    if (isFiltered(blob)) {
      const path = blob.slice(blob.indexOf(FILTERED) + FILTERED.length);
      return objects.inWorktree(objects.root, ['cat-file', '--filters', `--path=${path}`, idOf(blob)]);
    }
    const start = content.toString('latin1', 0, 500);
    return start.startsWith(HUGE_FILE) || LFS_POINTER.test(start) ? UNREAD + idOf(blob) : decodeText(content);
  });
}

/** One git process is nearly always enough. Only if its output is too large are the sizes asked for, to leave out the large blobs. */
export function contentsOf(objects: Objects, ids: string[]): (Buffer | undefined)[] {
  if (ids.length === 0) return [];
  const all = batch(objects, ids, LARGEST_FILE);
  if (all) return all;
  const sizes = objects.run(['cat-file', '--batch-check=%(objectsize)'], { input: `${ids.join('\n')}\n` }).split('\n');
  const readable = ids.filter((_, index) => Number(sizes[index]) <= LARGEST_FILE);
  const contents = batch(objects, readable, Infinity);
  if (!contents) throw objects.failure('git cat-file failed');
  const byId = new Map(readable.map((id, index) => [id, contents[index]]));
  return ids.map((id) => byId.get(id));
}

function batch(objects: Objects, ids: string[], most: number): (Buffer | undefined)[] | undefined {
  const { stdout, ok } = objects.attempt(['cat-file', '--batch'], { input: ids.map((id) => `${id}\n`).join(''), most });
  if (!ok) return undefined;
  let offset = 0;
  return ids.map(() => {
    const end = stdout.indexOf(10, offset);
    const size = Number(stdout.toString('latin1', offset, end).split(' ')[2]);
    // What is missing has no content after its line.
    offset = Number.isNaN(size) ? end + 1 : end + size + 2;
    return Number.isNaN(size) ? undefined : stdout.subarray(end + 1, end + 1 + size);
  });
}
