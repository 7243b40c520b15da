import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../../tests/support/random-input.ts';
import { rootsHidden } from '../src/files/root-placeholder.ts';
import { posixShell } from '../src/processes/posix-shell.ts';

const dir = scratch();

test("on Windows the shell is the one in Git's folder", () => {
  for (const path of ['Git/cmd/git.exe', 'Git/mingw64/bin/git.exe', 'Git/bin/sh.exe']) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), '');
  }
  const shell = join(dir, 'Git/bin/sh.exe');
  expect(['Git/cmd', 'Git/mingw64/bin', 'other'].map((folder) => posixShell('win32', join(dir, folder)))).toEqual([
    shell,
    shell,
    'sh.exe',
  ]);
});

test('Windows paths come out as those of any other system', () => {
  const hide = rootsHidden(['C:\\my repo'], '\\');
  const stack = 'at C:\\my repo\\src\\a.js:1:2\nat file:///C:/my%20repo/b.js:3\nC:/my repo/c.js C:\\my repository';
  const expected = 'at {root}/src/a.js:1:2\nat {root}/b.js:3\n{root}/c.js C:\\my repository';
  expect([hide(stack), JSON.parse(hide(JSON.stringify(stack)))]).toEqual([expected, expected]);
});
