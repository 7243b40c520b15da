// Installs the product outside the checkout, from `npm pack` and from a git URL of HEAD, and asks each for a verdict.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeShop, ROOT } from './scratch.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'package-'));
const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--silent'], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();

function tryInstalled(name, source, flags) {
  const home = join(scratch, name);
  mkdirSync(home);
  writeFileSync(join(home, 'package.json'), '{}');
  npm(home, 'install', source, ...flags);

  const shop = join(scratch, `shop-${name}`);
  makeShop(shop);
  const file = join(shop, 'packages/pricing/src/pricing.ts');
  writeFileSync(file, readFileSync(file, 'utf8').replace('/ 100', '/ 10'));
  const { status, stdout } = spawnSync(join(home, 'node_modules/.bin/oguard'), ['check', '--mode', 'final'], {
    cwd: shop,
    encoding: 'utf8',
  });
  assert.equal(status, 2, stdout);
  const messages = JSON.parse(stdout).violations.map(({ message }) => message);
  assert.deepEqual(new Set(messages), new Set(['Test failed: applies a valid coupon', 'Test failed: takes a percentage off']));
  console.log(`${name}: the fault is blocked`);
}

try {
  tryInstalled('tarball', join(scratch, npm(ROOT, 'pack', '--pack-destination', scratch).split('\n').at(-1)), [
    '--ignore-scripts',
  ]);
  tryInstalled('git', `git+${pathToFileURL(ROOT).href}`, []);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
