// What hooks could not handle. It goes to a plain file, since the database may be what failed.
import { maskingIn } from '@oguard/masking';
import { ensureStateDir, stateDirOf } from '@oguard/os';
import { clip, messageOf } from '@oguard/util';
import { append, recordsIn } from './log-file.ts';

const LOG = 'hook-errors.log';

export interface Fault {
  at: string;
  host: string;
  event: string;
  conversation?: string | undefined;
  error: string;
}

export function logFault(root: string | undefined, where: Omit<Fault, 'at' | 'error'>, error: unknown): void {
  if (process.env.OGUARD_DEBUG || root === undefined) console.error(`oguard: ${messageOf(error)}`);
  if (root === undefined) return;
  try {
    const fault: Fault = {
      at: new Date().toISOString(),
      ...where,
      error: clip(maskingIn(root)(messageOf(error).split('\n')[0]!), 300),
    };
    append(ensureStateDir(root), LOG, fault);
  } catch (unwritable) {
    console.error(`oguard: ${messageOf(error)} (and it cannot be logged: ${messageOf(unwritable)})`);
  }
}

export const hookFaults = (root: string, since: number): Fault[] =>
  recordsIn<Fault>(stateDirOf(root), LOG).filter(({ at }) => Date.parse(at) >= since);
