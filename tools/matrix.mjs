// npm run test:matrix -- [--node MAJOR|PATH]... [-- VITEST-ARGUMENTS]
// Builds and tests a copy of this checkout under each Node. The tests themselves go through Nx 21 to 24.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { nodeOf } from './nodes.mjs';
import { ROOT } from './scratch.mjs';
import installToolchains from './toolchains.mjs';

/** What leans on Node or on Nx: each file, with words from the titles to run. */
const SENSITIVE = {
  'libs/base/store/test/database.test.ts': 'one code|ruined file|after a NUL|nested transaction',
  'tests/release/versions.test.ts': 'switch of Node',
  'tests/nx/doors.test.ts': 'every door',
  'tests/checks/runners.test.ts':
    '^(node:test|node:test under tsx|Vitest 4|Jest 30) runs|no tests is no evidence|exits in the middle',
  'tests/proof/vanished-tests.test.ts': 'an exit keeps',
  'tests/selection/records.test.ts': '^(Vitest 4|Jest 30) is recorded',
  'tests/checks/warm-runner.test.ts': 'a first failure blocks',
  'tests/plugins/plugins.test.ts': 'permissions alone.* is refused|bubblewrap holds',
  'tests/hooks/hook-replay.test.ts': "^claude's recorded",
  'tests/state/stored-state.test.ts': 'state of format',
};

const ask = (node, expression) => execFileSync(node, ['-p', expression], { encoding: 'utf8' }).trim();

const locate = (wanted) => (/^\d+$/.test(wanted) ? nodeOf(wanted) : realpathSync(resolve(wanted)));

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

function passesUnder(node, selection) {
  const copy = realpathSync(mkdtempSync(join(tmpdir(), 'oguard-matrix-')));
  const PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  const run = (program, args) =>
    spawnSync(program, args, { cwd: copy, stdio: 'inherit', env: { ...process.env, PATH } }).status === 0;
  try {
    copyCheckout(copy);
    return run('npm', ['run', 'test:long', '--', ...selection]);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { node: { type: 'string', multiple: true, default: ['20', '22', '24', '26'] } },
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
