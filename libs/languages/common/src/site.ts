import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import type { Execution, Site } from '@oguard/model';
import { held, MOST_OUTPUT_MB, Tether } from '@oguard/os';

/** Where an adapter or a provider works. Without a time limit, whoever started this process has set one, and ends what it leaves running. */
export function siteAt(place: Omit<Site, 'exec'>, timeoutMs?: number, onOutput?: () => void): Site {
  const exec: Site['exec'] = (words, { cwd = '.', env } = {}) =>
    new Promise((done, fail) => {
      const run: Execution = { exitCode: null, stdout: '', stderr: '' };
      const { before, env: variables } = held({ ...process.env, OGUARD_SIGNING_KEY: undefined, ...env });
      // Through a shell, a missing program still ends with 127.
      const [program, ...args] = before.length > 0 ? [...before, '/bin/sh', '-c', 'exec "$@"', 'sh', ...words] : words;
      const tether = timeoutMs ? new Tether() : undefined;
      const child = spawn(program!, args, {
        cwd: resolve(place.dir, cwd),
        env: tether?.marking(variables) ?? variables,
        detached: tether !== undefined && process.platform !== 'win32',
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      const tree = tether?.attach(child.pid);
      const limit = tree && setTimeout(() => tree.end('SIGKILL'), timeoutMs);
      for (const event of ['error', 'exit']) child.on(event, () => (clearTimeout(limit), tether?.release()));
      for (const name of ['stdout', 'stderr'] as const)
        child[name].setEncoding('utf8').on('data', (text: string) => {
          onOutput?.();
          if ((run[name] += text).length <= MOST_OUTPUT_MB * 2 ** 20) return;
          child[name].destroy();
          child.kill('SIGKILL');
          fail(new Error(`${words[0]} printed more than ${MOST_OUTPUT_MB} MB, and was stopped`));
        });
      child.on('error', ({ message }) => done({ exitCode: 127, stdout: '', stderr: message }));
      // A process that a test left behind may hold the pipes open.
      child.on('exit', (exitCode) => setTimeout(() => done({ ...run, exitCode }), 1000).unref());
      child.on('close', (exitCode) => done({ ...run, exitCode }));
    });
  return { ...place, exec };
}
