import type { ErrorDocument } from '@oguard/model';

/** A failure that the user can mend. Anything else that is thrown is a fault of ours. */
export class GuardError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly nextAction: string,
    /** For an invalid policy, contract or manifest: that file. */
    readonly file?: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** How Node, SQLite and git each say it. SQLite calls a log that cannot grow an I/O error. */
const FULL_DISK =
  /ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE|disk is full|No space left on device|Out of diskspace|quota exceeded/;

export const saysFullDisk = (text: string): boolean => FULL_DISK.test(text);

function asGuardError(error: unknown): GuardError {
  const message = messageOf(error);
  if (saysFullDisk(`${(error as { code?: string } | undefined)?.code} ${message}`))
    return new GuardError('disk-full', `The disk is full: ${message}`, 'Free some disk space, then run this again.');
  if (error instanceof GuardError) return error;
  const { code, path } = (error ?? {}) as { code?: string; path?: string };
  if (path && /^(EACCES|EPERM|EROFS)$/.test(code ?? ''))
    return new GuardError(
      'no-access',
      `No access to ${path}: ${message}`,
      'Give yourself access to it, or move it away, then run this again.',
    );
  if (error instanceof RangeError && message.includes('call stack'))
    return new GuardError(
      'too-deep',
      'A file is nested too deeply to be read.',
      'Flatten the file that was last changed. OGUARD_DEBUG=1 shows what was reading it.',
    );
  return new GuardError('internal', message, 'Run it again. If it recurs, report the output of a run with OGUARD_DEBUG=1.');
}

export function errorDocument(error: unknown): ErrorDocument {
  const { code, message, nextAction, file } = asGuardError(error);
  return { status: 'error', error: { code, message, next_action: nextAction, ...(file !== undefined && { file }) } };
}
