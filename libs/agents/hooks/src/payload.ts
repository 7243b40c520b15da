import { readSync } from 'node:fs';
import { decodeText, parseLenientJson } from '@oguard/os';

const LARGEST = 32 * 1024 * 1024;

/** Reads all of stdin, even what is too much, so that the host is never left with a broken pipe. */
function readInput(): string {
  const chunks: Buffer[] = [];
  let size = 0;
  for (let read = -1; read !== 0;) {
    const chunk = Buffer.allocUnsafe(65_536);
    try {
      size += read = readSync(0, chunk);
      if (size <= LARGEST) chunks.push(chunk.subarray(0, read));
    } catch (error) {
      // Some hosts hand over a pipe that does not block.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
  if (size > LARGEST) throw new Error('The payload is larger than 32 MB');
  return decodeText(Buffer.concat(chunks));
}

export function readPayload(): Record<string, unknown> {
  const payload = parseLenientJson(readInput());
  if (typeof payload !== 'object' || payload === null || Array.isArray(payload))
    throw new Error('The payload is not a JSON object');
  return payload as Record<string, unknown>;
}
