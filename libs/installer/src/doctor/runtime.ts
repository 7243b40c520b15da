import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { realPath } from '../disk.ts';
import type { Problem } from '../installer.ts';
import { onPath } from '../launch.ts';

/** Tries the drivers in the store's order. */
const PROBE = `const load = require('node:module').createRequire(process.argv[1]);
try {
  if (parseInt(process.versions.node) >= 22) {
    new (load('better-sqlite3'))(':memory:').close();
    process.exit();
  }
} catch {}
try {
  new (load('@photostructure/sqlite').DatabaseSync)(':memory:').close();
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
        message: `No SQLite driver loads for ${home}. ${(run.stdout || run.stderr || 'Node crashed.').trim().split('\n')[0]}`,
        next_action: 'Install oguard again. It runs on x64 and arm64.',
      },
    ];
  });
}
