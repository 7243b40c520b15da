// What hooks could not handle. It goes to a plain file, since the database may be what failed.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { clip, messageOf } from '@oguard/model';
import { ensureStateDir, parseJson, readText, stateDirOf } from '@oguard/system';

const LOG = 'hook-errors.log';
const LARGEST_LOG = 200_000;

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
    const path = join(ensureStateDir(root), LOG);
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG) renameSync(path, `${path}.old`);
    const fault: Fault = { at: new Date().toISOString(), ...where, error: clip(messageOf(error).split('\n')[0]!, 300) };
    appendFileSync(path, `${JSON.stringify(fault)}\n`);
  } catch (unwritable) {
    console.error(`oguard: ${messageOf(error)} (and it cannot be logged: ${messageOf(unwritable)})`);
  }
}

export const hookFaults = (root: string, since: number): Fault[] =>
  (readText(join(stateDirOf(root), LOG)) ?? '')
    .split('\n')
    .flatMap((line) => (parseJson(line) as Fault | undefined) ?? [])
    .filter(({ at }) => Date.parse(at) >= since);
