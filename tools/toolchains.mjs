// Installs the other majors of the tools that the guard drives. Vitest's global setup calls it, and it is a script.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch.mjs';

const TOOLCHAINS = join(ROOT, 'fixtures/toolchains');

/** Returns its folder of packages. */
export function installToolchain(name, env = process.env) {
  const dir = join(TOOLCHAINS, name);
  const lockfile = readFileSync(join(dir, 'package-lock.json'), 'utf8');
  const stamp = join(dir, 'node_modules/.installed');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== lockfile) {
    execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: dir, env, stdio: 'inherit' });
    writeFileSync(stamp, lockfile);
  }
  return join(dir, 'node_modules');
}

/** One that is marked `onDemand` is left to the tests of the outer ring that need it. */
export default function installToolchains() {
  const isOnDemand = (name) => JSON.parse(readFileSync(join(TOOLCHAINS, name, 'package.json'), 'utf8')).onDemand;
  for (const name of readdirSync(TOOLCHAINS)) if (!isOnDemand(name)) installToolchain(name);
}

if (process.argv[1] === import.meta.filename) installToolchains();
