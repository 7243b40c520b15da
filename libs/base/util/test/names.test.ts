import { expect, test } from 'vitest';
import { anyNameIn } from '../src/paths/names.ts';

test('a name matches a whole file or folder at any depth, and its dots are plain', () => {
  const names = anyNameIn(['.nx', '*.log']);
  const paths = ['.nx', 'a/.nx/b', 'a/run.log', 'old.log/', 'onx', 'a.nx', '.nxt/b', 'catalog', 'a.log.js'];
  expect(paths.filter((path) => names.test(path))).toEqual(['.nx', 'a/.nx/b', 'a/run.log', 'old.log/']);
});
