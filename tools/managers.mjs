// The package managers that the README names, each from its makers' package on npm.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from './scratch.mjs';

/** `row` is its line in the README's table, and `node` the Node that it installs under. `setUp` puts its binary in place. */
export const MANAGERS = {
  npm10: { spec: 'npm@10', row: 'npm 10, 11', node: 20, exec: 'npx' },
  npm11: { spec: 'npm@11', row: 'npm 10, 11', node: 24, exec: 'npx' },
  npm12: { spec: 'npm@12', row: 'npm 12', node: 26, exec: 'npx' },
  pnpm10: { spec: 'pnpm@10', row: 'pnpm 10', node: 20, exec: 'pnpm' },
  pnpm11: { spec: 'pnpm@11', row: 'pnpm 11, 12', node: 22, exec: 'pnpm' },
  pnpm12: { spec: 'pnpm@12', row: 'pnpm 11, 12', node: 26, exec: 'pnpm', setUp: 'pnpm/install.js' },
  yarn1: { spec: 'yarn@1', row: 'Yarn 1', node: 20, exec: 'yarn --silent' },
  yarn4: { spec: '@yarnpkg/cli-dist@4', row: 'Yarn 4', node: 24, exec: 'yarn' },
  bun: { spec: 'bun@1', row: 'Bun', node: 22, exec: 'bunx', setUp: 'bun/install.js' },
};

/** The folder of its programs. It is installed once. */
export function binOf(name) {
  const { spec, setUp } = MANAGERS[name];
  const dir = join(tmpdir(), 'oguard-tools', name);
  const stamp = join(dir, 'installed');
  if (!existsSync(stamp)) {
    mkdirSync(dir, { recursive: true });
    execFileSync('npm', ['install', '--prefix', dir, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', spec]);
    const script = setUp && join(dir, 'node_modules', setUp);
    if (script) execFileSync(process.execPath, [script], { cwd: dirname(script) });
    writeFileSync(stamp, '');
  }
  return join(dir, 'node_modules/.bin');
}

/** What the README says to run. `source` is `tarball` or `git`. */
export function documentedCommand(name, source) {
  const { row } = MANAGERS[name];
  const line = readFileSync(join(ROOT, 'README.md'), 'utf8')
    .split('\n')
    .find((each) => each.startsWith(`| ${row} |`));
  const command = line && [...line.matchAll(/`(.*?)`/g)][source === 'tarball' ? 0 : 1]?.[1];
  if (!command) throw new Error(`The README does not say how ${row} installs from a ${source}.`);
  return command;
}
