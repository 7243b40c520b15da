import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import type { Execution, Site } from '@oguard/model';

/** Where an adapter or a provider works. Whoever started this process sets the time limit, and ends what it leaves running. */
export function siteAt(place: Omit<Site, 'exec'>, timeoutMs?: number): Site {
  const exec: Site['exec'] = ([program, ...args], { cwd = '.', env } = {}) =>
    new Promise((done) => {
      const run: Execution = { exitCode: null, stdout: '', stderr: '' };
      const child = spawn(program!, args, {
        cwd: resolve(place.dir, cwd),
        env: { ...process.env, OGUARD_SIGNING_KEY: undefined, ...env },
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      // Node's own limit would keep this process alive after a program that never started.
      if (timeoutMs) setTimeout(() => child.kill('SIGKILL'), timeoutMs).unref();
      for (const name of ['stdout', 'stderr'] as const)
        child[name].setEncoding('utf8').on('data', (text: string) => (run[name] += text));
      child.on('error', ({ message }) => done({ exitCode: 127, stdout: '', stderr: message }));
      // A process that a test left behind may hold the pipes open.
      child.on('exit', (exitCode) => setTimeout(() => done({ ...run, exitCode }), 1000).unref());
      child.on('close', (exitCode) => done({ ...run, exitCode }));
    });
  return { ...place, exec };
}
