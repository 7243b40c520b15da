import { resolve } from 'node:path';
import type { Execution, Site } from '@oguard/model';
import { held, loadExeca, MOST_OUTPUT_MB, Tether } from '@oguard/os';

/** How long to go on reading after a program has ended. A process that a test left behind may hold the pipes open. */
const LAST_OUTPUT_MS = 1000;

/** Where an adapter or a provider works. Without a time limit, whoever started this process has set one, and ends what it leaves running. */
export function siteAt(place: Omit<Site, 'exec'>, timeoutMs?: number, onOutput?: () => void): Site {
  const exec: Site['exec'] = async (words, { cwd = '.', env } = {}) => {
    const { before, env: variables } = held({ ...process.env, OGUARD_SIGNING_KEY: undefined, ...env });
    // Through a shell, a missing program still ends with 127.
    const [program, ...args] = before.length > 0 ? [...before, '/bin/sh', '-c', 'exec "$@"', 'sh', ...words] : words;
    const execa = await loadExeca();
    const tether = timeoutMs ? new Tether() : undefined;
    try {
      const child = execa(program!, args, {
        cwd: resolve(place.dir, cwd),
        env: tether?.marking(variables) ?? variables,
        detached: tether !== undefined && process.platform !== 'win32',
        stdin: 'ignore',
        buffer: false,
      });
      const tree = tether?.attach(child.pid);
      let timer = tree && setTimeout(() => tree.end('SIGKILL'), timeoutMs);
      child.on('exit', () => {
        clearTimeout(timer);
        tether?.release();
        timer = setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), LAST_OUTPUT_MS);
      });

      const printed: Omit<Execution, 'exitCode'> = { stdout: '', stderr: '' };
      let isTooLong = false;
      let startError: Error | undefined;
      child.on('error', (error) => (startError = error));
      for (const name of ['stdout', 'stderr'] as const)
        child[name].setEncoding('utf8').on('data', (text: string) => {
          onOutput?.();
          printed[name] += text;
          if (printed[name].length <= MOST_OUTPUT_MB * 2 ** 20) return;
          isTooLong = true;
          child[name].destroy();
          child.kill('SIGKILL');
        });

      const { exitCode, cause } = await child;
      clearTimeout(timer);
      if (isTooLong) throw new Error(`${words[0]} printed more than ${MOST_OUTPUT_MB} MB, and was stopped`);
      if (startError) return { exitCode: 127, stdout: '', stderr: startError.message };
      if (child.pid === undefined) throw cause;
      return { exitCode: exitCode ?? null, ...printed };
    } finally {
      tether?.release();
    }
  };
  return { ...place, exec };
}
