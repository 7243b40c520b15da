// Runs one planned command inside an Nx task. `TaskHost` writes the task's spec, and reads its evidence.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Trees } from '@oguard/git';
import type { RunEvidence, RunSpec } from '@oguard/model';
import { isAlive, readJson, writeAtomically } from '@oguard/os';
import { runCommand } from './command/command.ts';
import { runWatched } from './command/watch.ts';

const POLL_MS = 100;
const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'];

/** `owner` is the worker's process id, and `nxVariables` names the `NX_` variables that it had itself. */
type Spec = RunSpec & { owner: number; nxVariables: string[] };

/** Returns true only for a clean pass during which no input changed, because Nx caches whatever succeeds. */
export async function runTask(workspace: string, key: string): Promise<boolean> {
  const specPath = join(workspace, 'specs', `${key}.json`);
  const spec = readJson(specPath) as Spec | undefined;
  if (!spec) return false;
  for (const name of Object.keys(process.env)) {
    // What Nx added describes our own workspace, and would mislead a command that itself calls Nx.
    if (name === 'LERNA_PACKAGE_NAME' || (name.startsWith('NX_') && !spec.nxVariables.includes(name))) delete process.env[name];
  }
  // Once Nx or the worker is gone, the spec and the folder of this key may be another run's.
  const isOrphan = (): boolean => (process.send !== undefined && !process.connected) || !isAlive(spec.owner);
  const cancel = new AbortController();
  const stop = (): void => cancel.abort();
  const poll = setInterval(() => {
    if (!existsSync(specPath) || isOrphan()) stop();
  }, POLL_MS);
  for (const signal of SIGNALS) process.on(signal, stop);

  const out = join(workspace, 'out', key);
  const run = (): Promise<RunEvidence> => runCommand(spec, join(out, `scratch-${process.pid}`), cancel.signal);
  let evidence: RunEvidence;
  try {
    evidence = await (spec.watch ? runWatched(new Trees(spec.dir), spec.watch, run) : run());
  } finally {
    // This process may run another task.
    clearInterval(poll);
    for (const signal of SIGNALS) process.off(signal, stop);
  }
  if (isOrphan()) return false;
  writeAtomically(join(out, 'evidence.json'), JSON.stringify(evidence));
  const reported = evidence.report !== undefined || !spec.line.includes('{report}');
  return evidence.ending === 'exited' && evidence.exitCode === 0 && evidence.steady && reported;
}
