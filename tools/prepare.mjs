// Builds `dist` afresh: after an install in a checkout, before a pack, and when a package manager installs from a git URL.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT } from './scratch.mjs';

const npm = (cwd, line) => execSync(`npm ${line}`, { cwd, stdio: ['ignore', 2, 2] });

/** Bun brings no devDependencies, and Yarn 1 ignores the lockfile. They go into a copy, so that the user is not left with them. */
function buildInCopy() {
  const copy = mkdtempSync(join(tmpdir(), 'oguard-build-'));
  try {
    cpSync(ROOT, copy, { recursive: true, filter: (path) => !['node_modules', '.git'].includes(basename(path)) });
    npm(copy, 'ci --include=dev --ignore-scripts --no-audit --no-fund');
    npm(copy, 'run build');
    cpSync(join(copy, 'dist'), join(ROOT, 'dist'), { recursive: true });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

// npm 10 runs this for `npm pack --ignore-scripts` too.
if (process.env.npm_config_ignore_scripts === 'true' && existsSync(join(ROOT, 'dist/cli.cjs'))) process.exit();

// The chunks of earlier builds must not be packed.
rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
const has = (name) => existsSync(join(ROOT, 'node_modules', name));
if (has('rolldown') && !has('.yarn-integrity')) npm(ROOT, 'run build');
else buildInCopy();
