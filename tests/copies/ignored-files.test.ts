import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, QUICK_TSC, SINGLE, SMALL_TSCONFIG } from '../support/sources.ts';

const IMPORTS = `import { add } from './add.js';
import fs from 'node:fs';
import { spawnSync } from 'node:child_process';
const read = (path) => (fs.existsSync(path) ? Number(fs.readFileSync(path, 'utf8')) : 0);
const git = (...args) => spawnSync('git', args, { encoding: 'utf8' }).stdout.trim();`;
const tests = (more) => ({ 'src/add.test.js': nodeTest(IMPORTS, { 'adds nothing': 'assert.equal(add(2, 0), 2)', ...more }) });
const IGNORED = { '.gitignore': 'node_modules\ndata\ndist\n*.local.js\n', 'data/three.txt': '3' };
const THREE = "read('data/three.txt')";
/** It fails in the same words if its number is missing as if the sum is wrong. */
const sums = (three) => tests({ sums: `assert.ok(add(2, ${three}) === 5, 'wrong sum')` });
const FAILED = { inherited: [], violations: [{ rule_id: 'test.failed', severity: 'block', message: 'Test failed: sums' }] };

describe('a test that fails in a plain copy for want of something', () => {
  test('is blamed on the change that breaks it, and an output of the new code excuses nothing', async () => {
    const threes = {
      'ignored-code': "read('three' + '.local.js')",
      'ignored-folder': THREE,
      history: "3 * git('rev-list', '--count', 'HEAD')",
      'index-and-branch': "(git('ls-files', 'src/add.js') && git('branch', '--show-current') === 'main' ? 3 : 0)",
    };
    const files = Object.fromEntries([
      ...Object.entries(threes).map(([name, three]) => [`src/${name}.test.js`, sums(three)['src/add.test.js']]),
      ['src/output.test.js', nodeTest(IMPORTS, { sums: "assert.equal(read('dist/sum.txt'), add(0, 5) ** 2 / 5)" })],
    ]);
    const others = { 'src/add.test.js': null, 'three.local.js': '3', 'dist/sum.txt': '5' };
    const repo = SteadyRepo.of({ ...SINGLE, ...IGNORED, ...others, ...files }).edit(...FAULT);
    const { inherited, violations } = await repo.write({ 'dist/sum.txt': '-1' }).final();
    expect(inherited).toEqual([]);
    expect(violations.map(({ severity, message, file }) => `${severity} ${message} ${file}`).toSorted()).toEqual(
      Object.keys(files)
        .map((file) => `block Test failed: sums ${file}`)
        .toSorted(),
    );
  });

  test('is inherited while that is missing here too, and no longer once it has come', async () => {
    const repo = SteadyRepo.of({ ...SINGLE, '.gitignore': 'data\n', ...sums(THREE) }).edit(...FAULT);
    expect(await repo.final()).toMatchObject({
      violations: [{ rule_id: 'test.inherited' }],
      inherited: [{ message: 'Test failed: sums' }],
    });
    expect(await repo.write({ 'data/three.txt': '3' }).fast()).toMatchObject(FAILED);
  });

  test('blocks a staged fault, and no harmless staged edit', async () => {
    const repo = SteadyRepo.of({
      ...SINGLE,
      ...IGNORED,
      ...tests({ sums: "assert.equal(add(2, +fs.readFileSync('data/three.txt')), 5)" }),
    });
    const staged = (text) => {
      repo.write({ 'src/add.js': `export const add = (a, b) => ${text};\n` }).git('add', '.');
      return repo.append('src/shout.js', '// Not staged.\n').final('--staged');
    };
    expect((await staged('b + a')).status).toBe('pass');
    const verdict = await staged('a - b');
    expect([verdict, verdict.violations[0].evidence]).toMatchObject([FAILED, expect.stringContaining('-1 !== 5')]);
  });

  test('shows a refactor that changed what it expects, and lets one through that did not', async () => {
    const repo = SteadyRepo.of({ ...SINGLE, ...IGNORED, ...tests({ sums: `assert.equal(add(2, ${THREE}), 5)` }) });
    await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy', '--acceptance', 'Sums');
    repo.edit(...HARMLESS).edit('src/add.test.js', 'add(2, read', 'add(1 + 1, read');
    expect(rules(await repo.final())).toEqual([]);
    repo.edit('src/add.js', 'b + a', 'a - b').edit('src/add.test.js', '), 5)', '), -1)');
    expect(rules(await repo.final())).toContain('block test.expectation-changed');
  });

  test('can reproduce a bug', async () => {
    const repo = SteadyRepo.of({ ...SINGLE, ...IGNORED, ...tests({}) });
    await repo.run('start', '--kind', 'bugfix', '--goal', 'Mend it');
    repo.edit('src/add.js', 'a + b', 'Number(a) + Number(b)').write(tests({ sums: `assert.equal(add('2', ${THREE}), 5)` }));
    expect(await repo.final()).toMatchObject({
      status: 'pass',
      reproduction: { evidence: expect.stringContaining('passes now') },
    });
  });
});

test('a test that a plain copy skips is missed when the change skips it', async () => {
  const skipping = `${IMPORTS}\nconst options = { skip: add(2, ${THREE}) !== 5 };\ntest('sums', options, () => assert.equal(add(1, 1), 2));`;
  const file = nodeTest(skipping, { 'adds nothing': 'assert.equal(add(2, 0), 2)' });
  const repo = SteadyRepo.of({ ...SINGLE, ...IGNORED, 'src/add.test.js': file }).edit(...FAULT);
  expect(rules(await repo.final())).toEqual(['block test.weakened']);
});

test('a type error is not put down to a baseline that lacks ignored declarations', async () => {
  const repo = SteadyRepo.of(
    {
      '.gitignore': 'node_modules\ngenerated\n',
      'package.json': manifest('typed', { scripts: {}, devDependencies: { typescript: '*' } }),
      'tsconfig.json': { ...SMALL_TSCONFIG, include: ['src', 'generated'] },
      'generated/globals.d.ts': 'declare const RATE: number;\n',
      'src/index.ts': 'export const rate: number = RATE;\n',
    },
    [QUICK_TSC],
  );
  const verdict = await repo.append('src/index.ts', 'export const name: string = RATE;\n').final();
  expect(rules(verdict)).toContain('block typecheck.failed');
});

test("a run in the copy leaves the user's files and repository alone, and a huge folder is left out", async () => {
  const meddles = `if (git('rev-parse', '--show-toplevel') === process.cwd() && !process.cwd().endsWith('my repo')) {
    fs.appendFileSync(process.env.SEEN, fs.readdirSync('.').join(' '));
    fs.writeFileSync('data/three.txt', '4');
    fs.writeFileSync('data/link.txt', '4');
    git('tag', 'mine');
    git('rm', '--cached', 'src/add.js');
  }
  assert.ok(false)`;
  const repo = SteadyRepo.of({ ...SINGLE, ...IGNORED, 'dist/huge.bin': '', ...tests({ meddles }) }).edit(...HARMLESS);
  truncateSync(join(repo.dir, 'dist/huge.bin'), 600 << 20);
  await repo.sh('ln -s "$PWD/data/three.txt" data/link.txt');
  const state = () => [repo.read('data/three.txt'), repo.git('tag'), repo.git('ls-files')];
  const before = state();
  expect(await repo.final({ env: { SEEN: join(repo.outside, 'seen') } })).toMatchObject({
    violations: [{ rule_id: 'test.inherited' }],
    inherited: [{}],
  });
  expect([state(), repo.read('../seen')]).toEqual([before, '.git .gitignore data package.json src']);
});
