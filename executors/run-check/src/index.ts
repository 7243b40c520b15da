import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Trees } from '@oguard/git';
import type { RunEvidence, RunSpec } from '@oguard/model';
import { isAlive, readJson, writeAtomically } from '@oguard/os';
import { runCommand, runWatched } from '@oguard/runner';

const POLL_MS = 100;

type Spec = RunSpec & { owner: number; nxVariables: string[] };

/** Nx caches whatever succeeds, so anything short of a clean pass on a still tree is reported as failure. */
export default async function runCheck(options: { key: string }, context: { root: string }): Promise<{ success: boolean }> {
  const specPath = join(context.root, 'specs', `${options.key}.json`);
  const spec = readJson(specPath) as Spec | undefined;
  if (!spec) return { success: false };
  for (const name of Object.keys(process.env)) {
    // They describe our workspace, and would mislead a command that itself calls Nx.
    if (name === 'LERNA_PACKAGE_NAME' || (name.startsWith('NX_') && !spec.nxVariables.includes(name))) delete process.env[name];
  }
  // Once Nx or the worker is gone, the spec and the folder of this key may be another run's.
  const isOrphan = (): boolean => (process.send !== undefined && !process.connected) || !isAlive(spec.owner);
  const cancel = new AbortController();
  const poll = setInterval(() => {
    if (!existsSync(specPath) || isOrphan()) cancel.abort();
  }, POLL_MS);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => cancel.abort());

  const out = join(context.root, 'out', options.key);
  const run = (): Promise<RunEvidence> => runCommand(spec, join(out, `scratch-${process.pid}`), cancel.signal);
  const evidence = await (spec.watch ? runWatched(new Trees(spec.dir), spec.watch, run) : run()).finally(() =>
    clearInterval(poll),
  );
  if (isOrphan()) return { success: false };
  writeAtomically(join(out, 'evidence.json'), JSON.stringify(evidence));
  const reported = evidence.report !== undefined || !spec.line.includes('{report}');
  return { success: evidence.ending === 'exited' && evidence.exitCode === 0 && evidence.steady && reported };
}
