// Node gives a child sockets for its streams. Codex's sandbox on Linux refuses most calls on a socket: an input then never ends,
// and a Node child drops what it prints. Files and real pipes work there.
import { spawnSync, type SpawnSyncOptionsWithBufferEncoding, type SpawnSyncReturns } from 'node:child_process';
import { closeSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const socketsAreRefused = (): boolean => process.platform === 'linux' && Boolean(process.env.CODEX_SANDBOX_NETWORK_DISABLED);

/** `spawnSync`, for a child that reads its input to the end. */
export function spawnWithInput(
  program: string,
  args: string[],
  { input, ...options }: SpawnSyncOptionsWithBufferEncoding,
): SpawnSyncReturns<Buffer> {
  if (!socketsAreRefused()) return spawnSync(program, args, { ...options, input });
  if (input === undefined) return spawnSync(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const path = join(tmpdir(), `oguard-input-${crypto.randomUUID()}`);
  writeFileSync(path, input, { flag: 'wx', mode: 0o600 });
  const file = openSync(path, 'r');
  unlinkSync(path);
  try {
    return spawnSync(program, args, { ...options, stdio: [file, 'pipe', 'pipe'] });
  } finally {
    closeSync(file);
  }
}

/** Passes each of the command's two outputs through `cat`, and ends with the command's own status. */
const THROUGH_PIPES =
  'exec 7>&1; s=$({ { { "$@" 6>&- 7>&- 8>&-; echo $? >&8; } 2>&1 >&6 | cat >&2; } 6>&1 | cat >&7; } 8>&1); exit "$s"';

/** The words to put before a command whose output is to be read. */
export const pipingWords = (): string[] => (socketsAreRefused() ? ['/bin/sh', '-c', THROUGH_PIPES, 'sh'] : []);
