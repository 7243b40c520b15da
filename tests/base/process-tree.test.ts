import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ProcessTree } from '@oguard/os';
import { expect } from 'vitest';
import { isRunning, until } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';

const HOG = 'globalThis.held = Buffer.alloc(150 << 20, 1); console.log(process.pid); setInterval(() => {}, 1000)';
const STARTS_HOG = `child_process.spawn(process.execPath, ['-e', '${HOG}'], { detached: true, stdio: 'inherit' })`;

inRings.for(['proc', 'ps'], (source) => source === 'ps')(
  'through %s, a tree is weighed and ended with a child that left its group',
  async (source) => {
    const leader = spawn(process.execPath, ['-e', STARTS_HOG], { detached: true });
    const hog = Number((await once(leader.stdout, 'data'))[0]);
    const tree = new ProcessTree(crypto.randomUUID(), leader.pid, source);
    const weights = [tree.holdsMoreThan(140), tree.holdsMoreThan(400)];
    tree.end('SIGKILL');
    expect(weights).toEqual([true, false]);
    await until(() => ![leader.pid, hog].some(isRunning));
  },
);
