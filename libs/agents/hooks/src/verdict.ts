// Asks the engine for a verdict, in this process or through Nx.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runCheck } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import type { ErrorDocument, Mode, Verdict, Work } from '@oguard/model';
import { findInstalled, held, readJson, scriptEnvironment, workDirOf } from '@oguard/os';
import { clip, GuardError } from '@oguard/util';
import { followHostSandbox, type Confined } from './sandbox.ts';

interface Asker extends Confined {
  /** The conversation's key. */
  key: string;
  viaNx: boolean;
}

/** How many seconds planning may take beyond the budget, before the host's own limit. */
const PLANNING = 45;

export async function verdictFor(hook: Asker, mode: Mode, work: Work, budget: number): Promise<Verdict> {
  const limitMs = 1000 * (budget + PLANNING);
  await followHostSandbox(hook);
  if (hook.viaNx) return throughNx(hook, { mode, work, budget }, limitMs);
  const late = sleep(limitMs, undefined, { ref: false }).then(() =>
    Promise.reject(new Error('Planning the check took too long')),
  );
  return Promise.race([
    runCheck({ cwd: hook.root, mode, conversation: hook.key, work, budgetMs: 1000 * budget, cache: true }, stepGate),
    late,
  ]);
}

function throughNx({ root, key }: Asker, asked: { mode: Mode; work: Work; budget: number }, timeout: number): Verdict {
  const nx = findInstalled(root, '.bin/nx');
  if (!nx)
    throw new GuardError(
      'nx-missing',
      'The hooks go through Nx, which is not installed here.',
      'Install the dependencies, or install the hooks again without --via nx.',
    );
  const file = join(workDirOf(root), 'tmp', `verdict-${process.pid}.json`);
  const options = { ...asked, conversation: key, outputFile: file };
  const { before, env } = held({
    ...scriptEnvironment(root),
    CI: process.env.CI,
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    NX_USE_LOCAL: 'true',
    NX_TUI: 'false',
  });
  const [program, ...args] = [...before, nx, 'run', 'oguard:check'];
  const run = spawnSync(program, [...args, ...Object.entries(options).map(([name, value]) => `--${name}=${value}`)], {
    cwd: root,
    env,
    timeout,
    encoding: 'utf8',
  });
  const outcome = readJson(file) as Verdict | ErrorDocument | undefined;
  rmSync(file, { force: true });
  if (!outcome)
    throw new GuardError(
      'nx-failed',
      `\`nx run oguard:check\` gave no verdict: ${clip(`${run.stderr}${run.stdout}`.trim(), 200)}`,
      'Run it by hand to see why.',
    );
  if (outcome.status === 'error')
    throw new GuardError(outcome.error.code, outcome.error.message, outcome.error.next_action, outcome.error.file);
  return outcome;
}
