// Compares the two versions of one file: their lines, and all that lines do not show.
import { HUGE_FILE, LFS_POINTER, type LineEdit, type VersionedFile } from '@oguard/git';
import { decodeText } from '@oguard/os';
import { counted, isCode, languageOf, listed } from '@oguard/util';
import { diffArrays } from 'diff';

const MOST_EDITS = 1000;
const KINDS: Record<string, string> = {
  '100644': 'a plain file',
  '100755': 'an executable file',
  '120000': 'a symbolic link',
  '160000': 'a submodule',
};

/** Undefined for a blob that git no longer has. */
export type BlobReader = (id: string) => { size: number; bytes: Buffer | undefined } | undefined;

export interface ComparedFile extends Pick<VersionedFile, 'path' | 'status' | 'from'> {
  /** Without their endings. Both are empty if either version is no text. */
  before: string[];
  after: string[];
  edits: LineEdit[];
  notes: string[];
  isTooLarge: boolean;
}

interface Text {
  lines: string[];
  /** For each line: `LF`, `CRLF`, or nothing at the end of the file. */
  endings: string[];
  encoding: string;
}

const NO_TEXT: Text = { lines: [], endings: [], encoding: '' };

const sizeText = (size: number): string =>
  size < 1000 ? counted(size, 'byte') : size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;

function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 3);
  return start === 'efbbbf' ? 'UTF-8 with a byte-order mark' : /^(fffe|feff)/.test(start) ? 'UTF-16' : 'UTF-8';
}

/** Undefined for binary content. Source is always text, or one NUL in a comment would hide a whole change. */
function textOf(path: string, bytes: Buffer): Text | undefined {
  const text = decodeText(bytes);
  const isSource = (isCode(path) || languageOf(path)) && !text.includes('\uFFFD');
  if (text.includes('\0') && !isSource) return undefined;
  const pieces = text.split('\n');
  const last = pieces.pop()!;
  const endings: string[] = pieces.map((piece) => (piece.endsWith('\r') ? 'CRLF' : 'LF'));
  const lines = pieces.map((piece) => (piece.endsWith('\r') ? piece.slice(0, -1) : piece));
  return last === ''
    ? { lines, endings, encoding: encodingOf(bytes) }
    : { lines: [...lines, last], endings: [...endings, ''], encoding: encodingOf(bytes) };
}

/** The places, in each version, of the lines that the edits leave alone. */
function* keptLines(edits: LineEdit[], oldLength: number): Generator<[number, number]> {
  let [old, now] = [0, 0];
  for (const { oldAt, removed, added } of [...edits, { oldAt: oldLength, removed: 0, added: 0 }]) {
    while (old < oldAt) yield [old++, now++];
    old += removed;
    now += added;
  }
}

function explainsAll(edits: LineEdit[], before: string[], after: string[]): boolean {
  if (edits.reduce((length, { added, removed }) => length + added - removed, before.length) !== after.length) return false;
  for (const [old, now] of keptLines(edits, before.length)) if (before[old] !== after[now]) return false;
  return true;
}

/** For what git does not compare, such as UTF-16. Texts that share too little are replaced whole. */
function editsBetween(before: string[], after: string[]): LineEdit[] {
  const parts = before.length > 0 && after.length > 0 ? diffArrays(before, after, { maxEditLength: MOST_EDITS }) : undefined;
  if (!parts) return [{ oldAt: 0, removed: before.length, newAt: 0, added: after.length }];
  const edits: LineEdit[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (added || removed) edits.push({ oldAt, removed: removed ? count : 0, newAt, added: added ? count : 0 });
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return edits;
}

function endingNotes(before: Text, after: Text, edits: LineEdit[]): string[] {
  const changed: Record<string, number[]> = { LF: [], CRLF: [] };
  const usual = before.endings[0];
  for (const [old, now] of keptLines(edits, before.lines.length))
    if (before.endings[old] && before.endings[old] !== after.endings[now]) changed[after.endings[now]!]?.push(now + 1);
  // A new line has no ending of its own to be compared with.
  if (usual && before.endings.every((ending) => ending === usual || ending === ''))
    for (const { newAt, added } of edits)
      for (let now = newAt; now < newAt + added; now++)
        if (after.endings[now] !== usual) changed[after.endings[now]!]?.push(now + 1);
  const total = after.endings.filter(Boolean).length;
  const notes = Object.entries(changed).flatMap(([ending, lines]) => {
    if (lines.length === 0) return [];
    const numbers = listed(lines.toSorted((a, b) => a - b).map(String), 8);
    const where = lines.length === total ? 'on every line' : `on ${lines.length === 1 ? 'line' : 'lines'} ${numbers}`;
    return `The line ending is now ${ending} instead of ${ending === 'LF' ? 'CRLF' : 'LF'}, ${where}.`;
  });
  const [had, has] = [before, after].map(({ endings }) => endings.at(-1) !== '');
  if (had !== has) notes.push(has ? 'It now ends with a line break.' : 'It no longer ends with a line break.');
  return notes;
}

function kindNotes({ before, after }: VersionedFile): string[] {
  const notes: string[] = [];
  if (before && after && before.mode !== after.mode)
    notes.push(`It was ${KINDS[before.mode]}, and is now ${KINDS[after.mode]} (mode ${before.mode} → ${after.mode}).`);
  else if ((after ?? before)!.mode === '120000') notes.push('It is a symbolic link. The text is where it leads.');
  else if (!before && after!.mode === '100755') notes.push('It is executable (mode 100755).');
  const commits = [before, after].flatMap((version) => (version?.mode === '160000' ? version.id.slice(0, 10) : []));
  if (commits.length > 0) notes.push(`A submodule whose files are not here, at commit ${commits.join(' → ')}.`);
  return notes;
}

export function compareVersions(file: VersionedFile, read: BlobReader): ComparedFile {
  const { path, status, from } = file;
  const notes = kindNotes(file);
  const withoutLines = (note?: string, isTooLarge = false): ComparedFile => {
    return { path, status, from, before: [], after: [], edits: [], notes: note ? [...notes, note] : notes, isTooLarge };
  };
  if (file.before?.id === file.after?.id) return withoutLines(status === 'renamed' ? 'Its content is the same.' : undefined);

  const versions = [file.before, file.after].map((version) => (version?.mode === '160000' ? undefined : version));
  if (versions.some((version) => version && !read(version.id))) return withoutLines('Its content is no longer stored.');
  const blobs = versions.map((version) => version && read(version.id));
  const present = blobs.filter((blob) => blob !== undefined);
  if (present.length === 0) return withoutLines();
  const sizes = present.map(({ size }) => sizeText(size)).join(' → ');
  if (present.some(({ bytes }) => !bytes)) return withoutLines(`It is too large to compare here: ${sizes}.`, true);
  const starts = present.map(({ bytes }) => bytes!.toString('latin1', 0, 500));
  if (starts.some((start) => start.startsWith(HUGE_FILE))) return withoutLines('It is too large for the guard to read.');
  if (starts.some((start) => LFS_POINTER.test(start))) notes.push('Git LFS keeps its content. The text is its pointer.');

  const [before, after] = blobs.map((blob) => (blob ? textOf(path, blob.bytes!) : NO_TEXT));
  if (!before || !after) return withoutLines(`A binary file: ${sizes}.`);
  const edits = explainsAll(file.edits, before.lines, after.lines) ? file.edits : editsBetween(before.lines, after.lines);
  if (present.length === 2) {
    if (before.encoding !== after.encoding) notes.push(`It was ${before.encoding}, and is now ${after.encoding}.`);
    notes.push(...endingNotes(before, after, edits));
  } else if (present[0]!.size === 0) notes.push('It is empty.');
  return { path, status, from, before: before.lines, after: after.lines, edits, notes, isTooLarge: false };
}
