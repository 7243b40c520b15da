// Reads parts of a file that may be too large to hold whole.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

const CHUNK = 1 << 18;
const LONGEST_LINE = 16 << 20;

/** A part of a file. It is shorter than asked where the file ends. */
export function readRange(path: string, start: number, length: number): Buffer {
  const fd = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(fd, buffer, 0, length, start));
  } finally {
    closeSync(fd);
  }
}

/** Streams lines, each with the offset after it. One that is too long has no text, and the last may not be `ended` yet. */
export function* linesFrom(path: string, start: number): Generator<{ text: string | undefined; end: number; ended: boolean }> {
  const fd = openSync(path, 'r');
  try {
    const { size } = fstatSync(fd);
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(CHUNK, size - start)));
    let [parts, lineStart, offset] = [[] as Buffer[], start, start];
    const textTo = (end: number, last: Buffer): string | undefined =>
      end - lineStart > LONGEST_LINE ? undefined : (parts.length > 0 ? Buffer.concat([...parts, last]) : last).toString();
    for (let read = 1; offset < size && read > 0; offset += read) {
      read = readSync(fd, buffer, 0, Math.min(buffer.length, size - offset), offset);
      const chunk = buffer.subarray(0, read);
      let from = 0;
      for (let at = chunk.indexOf(10); at >= 0; from = at + 1, at = chunk.indexOf(10, from)) {
        yield { text: textTo(offset + at, chunk.subarray(from, at)), end: offset + at + 1, ended: true };
        [parts, lineStart] = [[], offset + at + 1];
      }
      if (from < read && offset + read - lineStart <= LONGEST_LINE) parts.push(Buffer.from(chunk.subarray(from)));
    }
    if (offset > lineStart) yield { text: textTo(offset, Buffer.alloc(0)), end: offset, ended: false };
  } finally {
    closeSync(fd);
  }
}
