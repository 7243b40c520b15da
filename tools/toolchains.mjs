// Installs the other majors of the tools that the guard drives. Vitest's global setup calls it, and it is a script.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch.mjs';

export default function installToolchains() {
  const toolchains = join(ROOT, 'fixtures/toolchains');
  for (const dir of readdirSync(toolchains).map((name) => join(toolchains, name))) {
    const lockfile = readFileSync(join(dir, 'package-lock.json'), 'utf8');
    const stamp = join(dir, 'node_modules/.installed');
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lockfile) continue;
    execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: dir, stdio: 'inherit' });
    writeFileSync(stamp, lockfile);
  }
}

if (process.argv[1] === import.meta.filename) installToolchains();
