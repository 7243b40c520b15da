// Scratch repositories for the demo, the tests and the benchmarks.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..');
export const CLI = join(ROOT, 'dist/cli.cjs');

export function git(dir, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  // Otherwise each commit starts a second process.
  const upkeep = ['-c', 'maintenance.auto=false'];
  return execFileSync('git', [...identity, ...upkeep, ...args], { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commitAll(dir, message = 'commit') {
  git(dir, 'add', '-A');
  git(dir, 'commit', '--quiet', '--allow-empty', '-m', message);
}

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(relative(dirname(path), target), path);
}

/** Stands in for an install: links a real package and its programs into a repository. */
export function linkPackage(dir, source) {
  const { name, bin = {} } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
  const installed = join(dir, 'node_modules', name);
  link(source, installed);
  for (const [program, file] of Object.entries(typeof bin === 'string' ? { [name]: bin } : bin)) {
    chmodSync(join(source, file), 0o755);
    link(join(installed, file), join(dir, 'node_modules/.bin', program));
  }
}

export function linkWorkspaces(dir) {
  const packages = join(dir, 'packages');
  for (const name of existsSync(packages) ? readdirSync(packages) : []) {
    if (existsSync(join(packages, name, 'package.json'))) linkPackage(dir, join(packages, name));
  }
}

/** The example shop, installed and committed. */
export function makeShop(dir) {
  cpSync(join(ROOT, 'fixtures/shop'), dir, { recursive: true });
  renameSync(join(dir, 'gitignore'), join(dir, '.gitignore'));
  linkWorkspaces(dir);
  for (const name of ['vitest', 'typescript']) linkPackage(dir, join(ROOT, 'node_modules', name));
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitAll(dir, 'The shop');
}

export const SHOP_FIX = ['packages/pricing/src/pricing.ts', "throw new Error('coupon expired')", 'return 0'];

export const SHOP_REGRESSION_TEST = `
test('an expired coupon leaves the total alone', () => {
  expect(checkout([60, 40], now, { percent: 10, expires: new Date('2020-01-01') })).toBe(100);
});
`;
