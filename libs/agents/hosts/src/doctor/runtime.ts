import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadExeca, packageDir } from '@oguard/os';
import { realPath } from '../install/disk.ts';
import type { Problem } from '../install/installer.ts';
import { onPath } from '../install/launch.ts';

const NEWER_NODE = 'Put Node 20.19 or later on the PATH that the agent starts with.';

/** A hook uses the Node on the PATH and the package that it names. Neither need be the one that is running now. */
export async function runtimeProblems(homes: string[]): Promise<Problem[]> {
  const node = onPath('node');
  if (!node)
    return [{ code: 'node-missing', message: 'There is no `node` on the PATH, so no hook can start.', next_action: NEWER_NODE }];
  // Another release may have no self-test.
  const testable = homes.map(realPath).filter((home) => home === packageDir() || existsSync(join(home, 'dist/self-test.cjs')));
  const problems = await Promise.all([...new Set(testable)].map((home) => selfTest(node, home)));
  return problems.flat();
}

async function selfTest(node: string, home: string): Promise<Problem[]> {
  const execa = await loadExeca();
  const run = await execa(node, [join(home, 'dist/cli.cjs'), 'self-test'], { env: process.env, stdin: 'ignore', timeout: 60_000 });
  if (run.exitCode === 0) return [];
  const cause = /^(\w*Error\b|Node .* too old|\S+ does not load).*/m.exec(run.stderr ?? '')?.[0];
  const ending = run.timedOut ? 'a timeout' : (run.signal ?? run.code ?? `status ${run.exitCode}`);
  return [problemOf(cause ?? `${node} ended with ${ending}.`, home)];
}

function problemOf(cause: string, home: string): Problem {
  if (cause.includes(' is too old.')) return { code: 'node-too-old', message: cause, next_action: NEWER_NODE };
  return {
    code: cause.startsWith('SQLite') ? 'sqlite-binding' : 'package-broken',
    message: `${cause.replace(/\.?$/, '.')} So the guard in ${home} cannot run.`,
    next_action: 'Install oguard again on this machine, with its optional dependencies. It runs on x64 and arm64.',
  };
}
