// npm run test:matrix -- [--node MAJOR|PATH]... [-- VITEST-ARGUMENTS]
// Builds and tests a copy of this checkout under each Node. The tests themselves go through Nx 21 to 24.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from './scratch.mjs';
import installToolchains from './toolchains.mjs';

const TOOLS = join(tmpdir(), 'oguard-tools');
const SQLITE = 'node_modules/better-sqlite3';

/** What leans on Node or on Nx: each file, with words from the titles to run. */
const SENSITIVE = {
  'tests/doors.test.ts': 'every door',
  'tests/runners.test.ts': '^(node:test|node:test under tsx|Vitest 4|Jest 30) runs|no tests is no evidence|exits in the middle',
  'tests/vanished-tests.test.ts': 'an exit keeps|did not run at the baseline',
  'tests/records.test.ts': '^(Vitest 4|Jest 30) is recorded',
  'tests/warm-runner.test.ts': 'a first failure blocks',
  'tests/plugins.test.ts': 'permissions alone.* is refused|bubblewrap holds',
  'tests/hook-replay.test.ts': "^claude's recorded",
  'tests/stored-state.test.ts': 'state of format',
};

const ask = (node, expression) => execFileSync(node, ['-p', expression], { encoding: 'utf8' }).trim();

function locate(wanted) {
  if (!/^\d+$/.test(wanted)) return realpathSync(resolve(wanted));
  if (process.versions.node.startsWith(`${wanted}.`)) return process.execPath;
  const node = join(TOOLS, `node-${wanted}/bin/node`);
  const create = ['create', '-y', '-q', '-p', dirname(dirname(node)), '-c', 'conda-forge', `nodejs=${wanted}`];
  if (!existsSync(node) && spawnSync('micromamba', create, { stdio: 'inherit' }).status !== 0)
    throw new Error(`micromamba could not install Node ${wanted}. Give the path of one with --node.`);
  return node;
}

/** Installed packages are hard-linked where the file system allows it. */
function copyCheckout(copy) {
  const installed = [];
  const isSource = (path) =>
    basename(path) === 'node_modules'
      ? !installed.push(path)
      : !['.git', '.nx', '.oguard', 'dist'].includes(relative(ROOT, path));
  cpSync(ROOT, copy, { recursive: true, verbatimSymlinks: true, filter: isSource });
  for (const path of installed) {
    const target = join(copy, relative(ROOT, path));
    if (spawnSync('cp', ['-al', path, target]).status !== 0) {
      rmSync(target, { recursive: true, force: true });
      cpSync(path, target, { recursive: true, verbatimSymlinks: true });
    }
  }
}

/** A binding is good for one Node ABI. Each is built once, and kept. */
function bindSqlite(copy, node, run) {
  const abi = ask(node, 'process.versions.modules');
  if (abi === process.versions.modules) return;
  const kept = join(
    TOOLS,
    `sqlite-${ask(node, `require(${JSON.stringify(join(ROOT, SQLITE, 'package.json'))}).version`)}-${abi}.node`,
  );
  const binding = join(copy, SQLITE, 'build/Release/better_sqlite3.node');
  rmSync(join(copy, SQLITE), { recursive: true });
  cpSync(join(ROOT, SQLITE), join(copy, SQLITE), { recursive: true, filter: (path) => path !== join(ROOT, SQLITE, 'build') });
  if (existsSync(kept)) return cpSync(kept, binding);
  const prefix = dirname(dirname(node));
  const fromHeaders = existsSync(join(prefix, 'include/node')) && {
    npm_config_nodedir: prefix,
    npm_config_build_from_source: 'true',
  };
  if (!run('npm', ['run', 'install', '--prefix', SQLITE], { CFLAGS: '-O0', CXXFLAGS: '-O0', ...fromHeaders }))
    throw new Error(`better-sqlite3 could not be built for ${node}.`);
  cpSync(binding, kept);
}

function passesUnder(node, selection) {
  const copy = realpathSync(mkdtempSync(join(tmpdir(), 'oguard-matrix-')));
  const PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  const run = (program, args, env = {}) =>
    spawnSync(program, args, { cwd: copy, stdio: 'inherit', env: { ...process.env, PATH, ...env } }).status === 0;
  try {
    copyCheckout(copy);
    bindSqlite(copy, node, run);
    return run('npm', ['run', 'test:long', '--', ...selection]);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { node: { type: 'string', multiple: true, default: ['20', '22', '24'] } },
});
const selection = positionals.length > 0 ? positionals : [...Object.keys(SENSITIVE), '-t', Object.values(SENSITIVE).join('|')];
installToolchains();
const results = values.node.map(locate).map((node) => {
  const version = ask(node, 'process.version');
  console.log(`\n# Node ${version}`);
  return { version, passed: passesUnder(node, selection) };
});
for (const { version, passed } of results) console.log(`Node ${version}: ${passed ? 'passed' : 'FAILED'}`);
process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;
