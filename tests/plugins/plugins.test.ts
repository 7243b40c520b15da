import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { withoutToolchains } from '../support/languages.ts';
import { Repo, rules } from '../support/repo.ts';
import { inRings, OUTER } from '../support/rings.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const POLICY = '.oguard/policy.yaml';

const VENDOR = 'dist/vendor';

/** What `npm pack` takes. It would compress the vendored packages for seconds, so it is shown a checkout without them. */
function packedFiles(checkout) {
  const { files: patterns } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const name of new Set(['package.json', '.gitignore', ...patterns.map((pattern) => pattern.split('/')[0])]))
    cpSync(join(ROOT, name), join(checkout, name), { recursive: true, filter: (path) => path !== join(ROOT, VENDOR) });
  const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  // npm runs `prepare` even when told to ignore scripts.
  writeFileSync(join(checkout, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ files }] = JSON.parse(execFileSync('npm', ['pack', '--dry-run', '--json'], { cwd: checkout, encoding: 'utf8' }));
  return files.map(({ path }) => path);
}

/** Installs those files and the vendored packages. Its dependencies are this checkout's. */
function withPackedGuard(repo) {
  const folder = join(repo.dir, 'node_modules/oguard');
  for (const path of packedFiles(join(repo.outside, 'checkout'))) cpSync(join(ROOT, path), join(folder, path));
  cpSync(join(ROOT, VENDOR), join(folder, VENDOR), { recursive: true });
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const forThisPlatform = Object.keys(optionalDependencies).filter((name) => existsSync(join(ROOT, 'node_modules', name)));
  for (const name of [...Object.keys(dependencies), ...forThisPlatform]) {
    mkdirSync(join(repo.dir, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(repo.dir, 'node_modules', name));
  }
  cpSync(join(folder, 'examples/plugin'), join(repo.dir, 'tools'), { recursive: true });
  return async (...args) =>
    JSON.parse((await repo.start(process.execPath, [join(folder, 'dist/cli.cjs'), ...args]).ended).stdout);
}

test(
  'the worked examples pass their own tests and types, and guard a repository, against the packed package',
  OUTER,
  async () => {
    const repo = Repo.of({
      'src/users.js': 'export const find = (db, id) => db.query("SELECT $1", [id]);\n',
      'sh/words/unit.txt': '',
      'sh/words/name.sh': 'name() { echo shop; }\n',
      'sh/words/name.test.sh': '. ./name.sh\ntest -n "$(name)"\n',
      'sh/greet/unit.txt': 'words\n',
      'sh/greet/greet.test.sh': '. ../words/name.sh\ntest "$(name)" = shop\n',
      'sh/other/unit.txt': '',
      'sh/other/other.test.sh': 'true\n',
    });
    const oguard = withPackedGuard(repo);
    expect(await repo.sh('node --test tools/plugins.test.mjs')).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/pass 2\b/),
    });
    repo.write({
      'node_modules/wrong.mts':
        "import { definePlugin } from 'oguard/sdk';\ndefinePlugin({ name: 'x', capabilities: ['fly'] });\n",
    });
    const compiled = await repo.sh(
      'node node_modules/typescript/bin/tsc --noEmit --strict --skipLibCheck --module nodenext --lib es2022 node_modules/wrong.mts',
    );
    expect(compiled.stdout.trim().split('\n')).toEqual([expect.stringMatching(/wrong\.mts\(2.*"fly"/)]);

    repo.write({ [POLICY]: 'version: 1\nplugins: [./tools/no-raw-sql.mjs, ./tools/shell-tests.mjs]\n' }).commit();
    repo.edit('src/users.js', '"SELECT $1", [id]', '"SELECT " + id').edit('sh/words/name.sh', 'shop', 'store');
    const { violations, checks } = await oguard('check', '--mode', 'final', '--full');
    expect(violations.filter(({ severity }) => severity === 'block')).toMatchObject([
      { rule_id: 'test.failed', file: 'sh/greet/greet.test.sh', reproduce: 'cd sh/greet && sh -e greet.test.sh' },
      { rule_id: 'no-raw-sql', file: 'src/users.js', line: 1, next_action: 'Pass the values as parameters.' },
    ]);
    expect(checks.map(({ id, nx_hash }) => [id, typeof nx_hash]).toSorted()).toEqual([
      ['test:sh/greet/greet.test.sh', 'string'],
      ['test:sh/words/name.test.sh', 'string'],
    ]);
  },
);

const plugin = (body, capabilities = []) => `import fs from 'node:fs';
import { execSync } from 'node:child_process';
export default { name: 'probe', capabilities: ${JSON.stringify(capabilities)}, rules: { probe: async (facts) => { ${body} } } };
`;
const saying = (expression, more = '') => `return [{ file: 'src/add.js', line: 1, message: String(${expression}), ${more} }];`;

function using(code, policy = '') {
  return SteadyRepo.of({
    ...SINGLE,
    'tools/probe.mjs': code,
    [POLICY]: `${RUNS_NOTHING}plugins: ./tools/probe.mjs\n${policy}`,
  }).edit(...HARMLESS);
}

const outcome = async (repo, options = {}) =>
  (await repo.final(options)).violations.map(({ rule_id, message }) => `${rule_id}: ${message}`).join('\n');

test("a plugin's rule obeys the policy, and is loaded only when the policy names it", async () => {
  const repo = using(plugin(saying('facts.changes[0].symbols')), 'severity: { probe: warn }\n');
  expect((await repo.fast()).violations).toMatchObject([{ rule_id: 'probe', severity: 'warn', message: 'add' }]);
  repo
    .write({ [POLICY]: RUNS_NOTHING })
    .commit()
    .append('src/add.js', '1;\n')
    .launches();
  expect(rules(await repo.fast())).toEqual([]);
  expect(rules(await using(plugin(saying(1, "basis: 'inference'"))).fast())).toEqual(['warn probe']);
});

test('a plugin may be a package that exports for import alone', async () => {
  const repo = SteadyRepo.of({
    ...SINGLE,
    [POLICY]: `${RUNS_NOTHING}plugins: ['@acme/rules']\n`,
    'node_modules/@acme/rules/package.json': { name: '@acme/rules', exports: { import: './main.mjs' } },
    'node_modules/@acme/rules/main.mjs': plugin(saying('facts.mode')),
  });
  expect(await outcome(repo.edit(...HARMLESS))).toBe('probe: final');
});

test("an edit to a plugin, or to what it imports, waits for a person while the baseline's version runs", async () => {
  const repo = using(`import { found } from './found.mjs';\nimport 'helper';\n${plugin('return found;')}`);
  const finding = (message) => ({
    'tools/found.mjs': `export const found = [{ file: 'src/add.js', line: 1, message: '${message}' }];\n`,
  });
  repo.write({ ...finding('Old'), 'node_modules/helper/index.js': '' }).commit();
  const said = async () => (await repo.fast()).violations.filter(({ rule_id }) => /probe|policy|unknown/.test(rule_id));
  const held = [{ rule_id: 'policy.loosened', needs_approval: true }, { message: 'Old' }];

  repo.write(finding('New'));
  const first = await said();
  expect(first).toMatchObject(held);
  await repo.atTerminal('approve', first[0].id);
  expect(await said()).toMatchObject([{ message: 'New' }]);
  repo.write(finding('Newer'));
  expect(await said()).toMatchObject(held);
  repo.write({ 'tools/probe.mjs': null });
  expect(await said()).toMatchObject(held);
});

test('an edited plugin gains no capability, and is not run by any command, before it is approved', async () => {
  const repo = using(plugin('return [];'));
  const mark = join(repo.dir, 'ran.txt');
  const write = `fs.writeFileSync(${JSON.stringify(mark)}, '')`;
  const adapter = `adapter: { discover() { ${write}; return { units: [] }; } }, rules:`;
  repo.write({ 'tools/probe.mjs': plugin(`${write}; return [];`, ['write']).replace('rules:', adapter) });
  await repo.run('start', '--goal', 'Swap the operands');
  const { id } = (await repo.fast()).violations.find(({ rule_id }) => rule_id === 'policy.loosened');
  expect(existsSync(mark)).toBe(false);
  await repo.fast('--approved', id);
  expect(existsSync(mark)).toBe(true);
});

test("with `read`, the baseline's version of a plugin finds the files beside it", async () => {
  const repo = using(plugin(saying("fs.readFileSync(new URL('./word.txt', import.meta.url))"), ['read']));
  repo.write({ 'tools/word.txt': 'Beside' }).commit();
  expect(await outcome(repo.edit('tools/probe.mjs', 'word.txt', 'other.txt'))).toContain('probe: Beside');
});

test("a plugin that is one of the workspace's packages is held to the baseline too", async () => {
  const repo = SteadyRepo.of({
    ...SINGLE,
    [POLICY]: `${RUNS_NOTHING}plugins: [rules]\n`,
    'tools/rules/package.json': { name: 'rules', type: 'module', exports: './main.js' },
    'tools/rules/main.js': plugin(saying("'Old'")),
  });
  mkdirSync(join(repo.dir, 'node_modules'), { recursive: true });
  symlinkSync('../tools/rules', join(repo.dir, 'node_modules/rules'));
  const said = await outcome(repo.edit('tools/rules/main.js', 'Old', 'New'));
  expect(said).toContain('probe: Old');
  expect(said).toContain('policy.loosened');
});

const unknown = (why) => ({
  exit: 2,
  complete: false,
  violations: [{ rule_id: 'check.unknown', message: expect.stringContaining(why) }],
});

test.for([
  ['throws', plugin("throw new Error('oops');"), 'oops'],
  ['exits', plugin('process.exit(0);'), 'no answer'],
  ['forgets to answer', plugin(''), 'must be a list'],
  ['does not parse', 'export default {', 'Unexpected end'],
  ['declares nothing', "export default { name: 'probe' };", 'capabilities must be a list'],
  ['takes a built-in rule id', plugin('return [];').replace('probe: async', "'test.failed': async"), 'built-in rule'],
  ['is missing', null, 'neither a file'],
])('a plugin that %s gives unknown', async ([, code, why]) => {
  expect(await using(code).final()).toMatchObject(unknown(why));
});

test('a plugin that hangs gives unknown', async () => {
  const { setTimeout: after } = globalThis;
  // Its ten seconds pass in one.
  const hurried = vi
    .spyOn(globalThis, 'setTimeout')
    .mockImplementation((act, ms, ...rest) => after(act, ms === 10_000 ? 1000 : ms, ...rest));
  onTestFinished(() => hurried.mockRestore());
  expect(await using(plugin('for (;;);')).final()).toMatchObject(unknown('no answer within 10 s'));
});

inRings.for(
  [
    ['with bubblewrap', () => ({})],
    ["with Node's permissions alone", withoutToolchains],
  ],
  ([how]) => how === 'with bubblewrap',
)('%s, each capability is refused until it is declared', async ([, optionsFor]) => {
  const at = (path) => `new URL('../${path}', import.meta.url)`;
  const bodies = {
    read: saying(`fs.readFileSync(${at('src/shout.js')}).length`),
    spawn: saying("execSync('echo hello')"),
    write: saying(`fs.writeFileSync(${at('written.txt')}, '')`),
  };
  const repo = using(plugin('return [];'));
  const options = optionsFor(repo);
  const outcomeOf = (code) => {
    repo.write({ 'tools/probe.mjs': code }).git('commit', '-qm', 'The plugin', 'tools/probe.mjs');
    return outcome(repo, options);
  };
  for (const [capability, body] of Object.entries(bodies)) {
    expect(await outcomeOf(plugin(body))).toMatch(new RegExp(`^check.unknown: .*refused \`${capability}\``));
    expect(repo.has('written.txt')).toBe(false);
    expect([capability, await outcomeOf(plugin(body, [capability]))]).toEqual([capability, expect.stringMatching(/^probe: /)]);
  }
});

test('bubblewrap holds what a plugin starts, and keeps it off the network', OUTER, async () => {
  const server = createServer((_request, response) => response.end('reached'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const calling = saying(`await (await fetch('http://127.0.0.1:${server.address().port}')).text()`);
  expect(await outcome(using(plugin(calling)))).toMatch(/^check.unknown: .*fetch failed/);
  const bare = using(plugin(calling));
  expect(await outcome(bare, withoutToolchains(bare))).toMatch(/^check.unknown: .*fetch failed/);
  expect(await outcome(using(plugin(calling, ['network'])))).toBe('probe: reached');

  const repo = using(plugin(saying('execSync(`touch "${process.env.TARGET}"`)'), ['spawn']));
  const target = join(repo.outside, 'touched');
  expect(await outcome(repo, { env: { TARGET: target } })).toContain('Read-only file system');
  expect(existsSync(target)).toBe(false);
  expect(await outcome(using(plugin(saying('process.env.TOKEN'))), { env: { TOKEN: 'secret' } })).toBe('probe: undefined');
});
