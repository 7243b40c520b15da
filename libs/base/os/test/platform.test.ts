import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeDir } from '../src/files/remove.ts';
import { rootsHidden } from '../src/files/root-placeholder.ts';
import { posixShell } from '../src/processes/posix-shell.ts';
import { makeTemporaryDir } from '../src/temporary/folders.ts';

test("on Windows the shell is the one in Git's folder", () => {
  const dir = makeTemporaryDir();
  onTestFinished(() => removeDir(dir));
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
