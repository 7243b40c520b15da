import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ProcessTree } from '@oguard/os';
import { expect, test } from 'vitest';
import { isRunning, until } from '../support/repo.ts';

const HOG = 'globalThis.held = Buffer.alloc(150 << 20, 1); console.log(process.pid); setInterval(() => {}, 1000)';

test.for(['proc', 'ps'])('through %s, a tree is weighed and ended with a child that left its group', async (source) => {
  const leader = spawn('sh', ['-c', `setsid node -e '${HOG}' & wait`], { detached: true });
  const hog = Number((await once(leader.stdout, 'data'))[0]);
  const tree = new ProcessTree(crypto.randomUUID(), leader.pid, source);
  const weights = [tree.holdsMoreThan(140), tree.holdsMoreThan(400)];
  tree.end('SIGKILL');
  expect(weights).toEqual([true, false]);
  await until(() => ![leader.pid, hog].some(isRunning));
});
