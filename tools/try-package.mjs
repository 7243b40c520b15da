// npm run test:package -- [MANAGER]... [--from tarball|git] [--tarball FILE] [--quick] [--keep]
// Installs HEAD outside the checkout with the README's commands, and asks each installation for verdicts.
// --tarball takes a file that is packed already.
// --quick leaves out the second install and the other Nodes. --keep leaves the projects for a look.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { binOf, documentedCommand, MANAGERS } from './managers.mjs';
import { nodeOf } from './nodes.mjs';
import { commitAll, git, ROOT } from './scratch.mjs';

const NODES = [20, 22, 24, 26];
const COMPILERS = ['cc', 'c++', 'gcc', 'g++', 'clang', 'make', 'python', 'python3'];
const FAILED_TEST = 'Test failed: takes a percentage off';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', multiple: true, default: ['tarball', 'git'] },
    tarball: { type: 'string' },
    quick: { type: 'boolean' },
    keep: { type: 'boolean' },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(MANAGERS, name));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(MANAGERS).join(', ')}.`);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'package-')));
const npm = (...args) => execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' }).trim();
const [registry, npmCache] = ['registry', 'cache'].map((key) => npm('config', 'get', key));
const origin = join(scratch, 'oguard.git');
const tarball = join(scratch, 'oguard.tgz');

function prepareSources() {
  git(scratch, 'clone', '--quiet', '--bare', ROOT, origin);
  if (flags.tarball) cpSync(flags.tarball, tarball);
  else if (flags.from.includes('tarball'))
    cpSync(join(scratch, npm('pack', '--silent', '--pack-destination', scratch).split('\n').at(-1)), tarball);
  mkdirSync(join(scratch, 'no-compiler'));
  for (const name of COMPILERS) writeFileSync(join(scratch, 'no-compiler', name), '#!/bin/sh\nexit 127\n', { mode: 0o755 });
}

/** A user with no settings but the registry, and no compiler. */
function environment(manager, node) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|yarn_|pnpm_|bun_|xdg_|claude|oguard|ci$)/i.test(name),
  );
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const home = join(scratch, `home-${manager}`);
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, '.npmrc'), `registry=${registry}\ncache=${npmCache}\n`);
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    // Run by root, Yarn 1 would use a cache of the system's.
    ...(manager === 'yarn1' && { YARN_CACHE_FOLDER: join(home, 'cache') }),
    PATH: [join(scratch, 'no-compiler'), binOf(manager), dirname(nodeOf(node)), ...path].join(delimiter),
    [manager === 'yarn4' ? 'YARN_NPM_REGISTRY_SERVER' : 'YARN_REGISTRY']: registry.replace(/\/$/, ''),
  };
}

function makeProject(dir) {
  const installed = (name) => [name, JSON.parse(readFileSync(join(ROOT, 'node_modules', name, 'package.json'), 'utf8')).version];
  cpSync(join(ROOT, 'fixtures/shop/packages/pricing'), dir, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
  const devDependencies = Object.fromEntries(['typescript', 'vite', 'vitest'].map(installed));
  writeFileSync(join(dir, 'package.json'), JSON.stringify({ ...manifest, private: true, devDependencies }, null, 2));
  cpSync(join(ROOT, 'fixtures/shop/tsconfig.base.json'), join(dir, 'tsconfig.json'));
  writeFileSync(join(dir, '.gitignore'), 'node_modules\n.yarn\n.pnp.*\n');
  git(dir, 'init', '--quiet', '--initial-branch=main');
}

function tryInstall(manager, source) {
  const { node: first, exec } = MANAGERS[manager];
  const dir = join(scratch, `${manager}-${source}`);
  const sh = (line, { exit = 0, node = first, input } = {}) => {
    const { status, stdout, stderr } = spawnSync(line, { shell: true, cwd: dir, env: environment(manager, node), input });
    assert.equal(status, exit, `Under Node ${node}, \`${line}\` exited with ${status}:\n${String(stdout)}\n${String(stderr)}`);
    return { stdout: String(stdout), stderr: String(stderr) };
  };
  const json = (line, options) => JSON.parse(sh(line, options).stdout);

  makeProject(dir);
  // Yarn 4 takes no URL without a host, and drops `localhost`. git ignores the host of a file.
  const url = pathToFileURL(origin).href.replace('file://', manager === 'yarn4' ? 'file://127.0.0.1' : 'file://');
  const values = { TARBALL: tarball, URL: url, COMMIT: git(origin, 'rev-parse', 'HEAD') };
  sh(documentedCommand(manager, source).replace(/TARBALL|URL|COMMIT/g, (name) => values[name]));
  commitAll(dir);
  if (!flags.quick) {
    // As a colleague or CI would, from the committed files alone.
    git(dir, 'clean', '-fdxq');
    sh(`${manager.replace(/\d+$/, '')} install`);
  }
  for (const line of ['install claude', 'install git-hook', 'doctor']) sh(`${exec} oguard ${line}`);
  const dist = dirname(json(`${exec} oguard install generic`).command.split(' ')[1]);
  assert.match(readFileSync(join(dist, 'NOTICES.txt'), 'utf8'), /^commander \d.*\n\n.*MIT License/m);

  const file = join(dir, 'src/pricing.ts');
  const original = readFileSync(file, 'utf8');
  const blocks = (program, node) => {
    const { violations } = json(`${program} check --mode final`, { exit: 2, node });
    assert.deepEqual(
      violations.map(({ message }) => message),
      [FAILED_TEST],
    );
  };
  writeFileSync(file, original.replace('/ 100', '/ (10 * 10)'));
  const { status, checks_run, impact } = json(`${exec} oguard check --mode final`);
  assert.deepEqual([status, checks_run > 0, impact.uncertainty], ['pass', true, []]);
  writeFileSync(file, original.replace('/ 100', '/ 10'));
  blocks(`${exec} oguard`, first);

  // The hooks start the guard with no package manager.
  const commit = sh('git -c user.name=test -c user.email=test@example.invalid commit -am Fault', { exit: 1 });
  assert.ok(commit.stderr.includes(FAILED_TEST), commit.stderr);
  const [{ hooks }] = JSON.parse(readFileSync(join(dir, '.claude/settings.local.json'), 'utf8')).hooks.PostToolUse;
  const edit = {
    hook_event_name: 'PostToolUse',
    session_id: 'one',
    cwd: dir,
    tool_name: 'Edit',
    tool_input: { file_path: file },
  };
  const { stdout: told } = sh(hooks[0].command, { input: JSON.stringify(edit) });
  assert.ok(told.includes(FAILED_TEST), `The edit hook said: ${told}`);

  for (const node of flags.quick ? [] : NODES) {
    const { driver } = json(`node ${dist}/cli.cjs self-test`, { node });
    assert.equal(driver, node < 22 ? '@photostructure/sqlite' : 'better-sqlite3');
    if (node !== first) blocks(`node ${dist}/cli.cjs`, node);
  }
}

try {
  prepareSources();
  for (const manager of positionals.length > 0 ? positionals : Object.keys(MANAGERS)) {
    for (const source of flags.from) {
      try {
        tryInstall(manager, source);
        console.log(`${manager} from ${source}: passes a harmless edit, and blocks a fault`);
      } catch (error) {
        console.log(`${manager} from ${source}: FAILED\n${error.message}`);
        process.exitCode = 1;
      }
      const dir = join(scratch, `${manager}-${source}`);
      if (!flags.keep && existsSync(dir)) rmSync(dir, { recursive: true, maxRetries: 5 });
    }
  }
} finally {
  if (flags.keep) console.log(`The projects are in ${scratch}.`);
  else rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
