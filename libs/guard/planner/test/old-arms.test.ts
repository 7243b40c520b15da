import { addProbes } from '@oguard/javascript';
import { expect, test } from 'vitest';
import { excuseOldArms } from '../src/experiments/old-arms.ts';

test.each([
  ['const path = isPlain ? dotted(key) : quoted(key);', ['dotted(key)', 'quoted(key)']],
  ['const path = isPlain ? dotted(key) : quoted(key).trim();', ['dotted(key)']],
  ['const path = dotted(key);', []],
])('after %s the old arms are %j', (before, old) => {
  let id = 0;
  const { blocks } = addProbes('a.js', 'const path = isSafe ? dotted(key) : quoted(key);', new Set([1]), () => ++id)!;
  const excused = excuseOldArms(blocks, [before]).filter(({ isExcused }) => isExcused);
  expect(excused.map(({ arm }) => arm)).toEqual(old);
});
