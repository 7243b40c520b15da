import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { realPath } from '../disk.ts';
import type { Problem } from '../installer.ts';
import { onPath } from '../launch.ts';

const PROBE = `try {
  new (require('node:module').createRequire(process.argv[1])('better-sqlite3'))(':memory:').close();
} catch (error) {
  console.log('Node ' + process.versions.node + ': ' + error.message.split('\\n')[0]);
  process.exitCode = 1;
}`;

/** A hook uses the Node on the PATH and the package that it names. Neither need be the one that is running now. */
export function runtimeProblems(homes: string[]): Problem[] {
  const node = onPath('node');
  if (!node)
    return [
      {
        code: 'node-missing',
        message: 'There is no `node` on the PATH, so no hook can start.',
        next_action: 'Put Node 20.19 or later on the PATH that the agent starts with.',
      },
    ];
  return [...new Set(homes.map(realPath))].flatMap((home) => {
    const run = spawnSync(node, ['-e', PROBE, join(home, 'package.json')], { encoding: 'utf8', timeout: 60_000 });
    if (run.status === 0) return [];
    return [
      {
        code: 'sqlite-binding',
        message: `better-sqlite3 does not load for ${home}. ${(run.stdout || run.stderr || 'Node crashed.').trim().split('\n')[0]}`,
        next_action:
          'Run `npm rebuild better-sqlite3` where oguard is installed, with install scripts allowed (pnpm: `pnpm approve-builds`).',
      },
    ];
  });
}
