import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { lendPackages } from '../src/packages/lend.ts';

/** Longer than a tick of the clock that stamps files. */
const TICK_MS = 30;

function write(dir, files) {
  for (const [name, text] of Object.entries<string>(files)) {
    const path = join(dir, 'node_modules', name);
    mkdirSync(dirname(path), { recursive: true });
    if (text === null) rmSync(path, { recursive: true });
    else writeFileSync(path, text);
  }
}

function contentsOf(dir) {
  const folder = join(dir, 'node_modules');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

test('packages that are lent again keep what is untouched, and lose all that a run or the user changed', async () => {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'og-lend-')));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const [user, copy] = [join(top, 'user'), join(top, 'copy')];
  const packages = { sources: [{ path: 'node_modules', from: join(user, 'node_modules') }], checkouts: [user] };
  const tree = { id: '' as never, files: new Map() };
  write(user, { 'a/same.js': '1', 'a/run.js': '1', 'a/user.js': '1', 'a/lost.js': '1', 'gone/x.js': '1', '.prisma/x.js': '1' });
  await sleep(TICK_MS);
  lendPackages(packages, tree, copy, { as: 'copies' });
  const [earlierLoan, kept] = [Date.now() + 1, statSync(join(copy, 'node_modules/a/same.js'))];

  await sleep(TICK_MS);
  write(copy, { 'a/run.js': '2', 'a/lost.js': null, 'a/made.js': '2', '.cache/x': '2' });
  write(user, { 'a/user.js': '3', gone: null, 'new/x.js': '3' });
  lendPackages(packages, tree, copy, { as: 'copies', earlierLoan, without: new Set(['node_modules/.prisma']) });

  expect(contentsOf(copy)).toEqual({ 'a/same.js': '1', 'a/run.js': '1', 'a/user.js': '3', 'a/lost.js': '1', 'new/x.js': '3' });
  expect(statSync(join(copy, 'node_modules/a/same.js')).ctimeMs).toBe(kept.ctimeMs);
});
