// After an edit has passed its fast check, another process works towards the final verdict.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Verdict, Work } from '@oguard/model';
import { assetsDir, backgroundEndsWithCommand, isCi, isOff } from '@oguard/os';
import type { HookContext } from './context.ts';

export function startAhead({ root, key, viaNx }: HookContext, work: Work, verdict: Verdict): void {
  const hasPassed = verdict.complete && verdict.status !== 'block' && verdict.impact.files.length > 0;
  // Through Nx a check has other variables, and so other keys.
  if (!hasPassed || viaNx || isOff('OGUARD_AHEAD') || isCi() || backgroundEndsWithCommand()) return;
  const args = [join(assetsDir(), 'ahead.cjs'), root, key, work, verdict.tree];
  const child = spawn(process.execPath, args, { cwd: assetsDir(), detached: true, stdio: 'ignore', windowsHide: true });
  child.on('error', () => {}).unref();
}
