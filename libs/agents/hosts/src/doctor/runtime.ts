import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadExeca, packageDir, parseJson } from '@oguard/os';
import { realPath } from '../install/disk.ts';
import type { Problem } from '../install/installer.ts';
import { onPath } from '../install/launch.ts';

type Failure = Pick<Problem, 'code' | 'message'>;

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
  const run = await execa(node, [join(home, 'dist/cli.cjs'), 'self-test'], {
    env: process.env,
    stdin: 'ignore',
    timeout: 60_000,
  });
  if (run.exitCode === 0) return [];
  const { failure } = (parseJson(run.stdout) ?? {}) as { failure?: Failure };
  if (failure) return [problemOf(failure, home)];
  // It crashed, or it is of a release that prints only a sentence.
  const complaint = run.stderr?.trim() ?? '';
  const cause = /^\w*Error\b.*/m.exec(complaint)?.[0] ?? (complaint.includes('\n') ? '' : complaint);
  const ending = run.timedOut ? 'a timeout' : (run.signal ?? run.code ?? `status ${run.exitCode}`);
  return [problemOf({ code: 'package-broken', message: cause || `${node} ended with ${ending}.` }, home)];
}

function problemOf({ code, message }: Failure, home: string): Problem {
  if (code === 'node-too-old') return { code, message, next_action: NEWER_NODE };
  return {
    code,
    message: `${message.replace(/\.?$/, '.')} So the guard in ${home} cannot run.`,
    next_action: 'Install oguard again on this machine, with its optional dependencies. It runs on x64 and arm64.',
  };
}
