import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { until } from './repo.ts';

export const CTRL_C = '\u0003';

/** The CLI in a terminal that a test can read and type into. */
export function inTerminal(repo, args, { columns = 100, env = {} } = {}) {
  const { child, ended } = repo.start(
    'python3',
    [join(import.meta.dirname, 'terminal.py'), String(columns), process.execPath, CLI, ...args],
    { input: true, env: { TERM: 'xterm', NO_COLOR: '', FORCE_COLOR: undefined, ...env } },
  );
  let screen = '';
  child.stdout.on('data', (chunk) => (screen += chunk));
  child.stdin.on('error', () => {});
  const type = (keys) => child.stdin.write(keys);
  onTestFinished(async () => {
    type(CTRL_C);
    await ended;
  });
  return {
    type,
    ended: ended.then(({ exit, stdout }) => ({ exit, screen: stdout.replaceAll('\r\n', '\n') })),
    /** The next match that has not been waited for yet. */
    async next(pattern) {
      await until(() => pattern.test(screen) || child.exitCode !== null);
      const match = pattern.exec(screen);
      if (!match) throw new Error(`It ended without showing ${pattern}: ${screen}`);
      screen = screen.slice(match.index + match[0].length);
      return match[1] ?? match[0];
    },
  };
}

export const LINK = /(http:\S+)\r/;
