import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InProcessRepo, SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE } from '../support/sources.ts';

const FAILED = { status: 'block', inherited: [], violations: [{ rule_id: 'test.failed', severity: 'block' }] };
const INHERITED = { inherited: [{ message: 'Test failed: sums' }] };
const blamed = (verdict) => [verdict.inherited, rules(verdict).filter((rule) => rule.startsWith('block'))];
const BLAMED = [[], ['block test.failed']];

const ONE_TEST = { ...SINGLE, 'src/shout.test.js': null };

/** Packages are not copied for every run if they have too many files, or too many bytes. */
const MANY = Object.fromEntries(Array.from({ length: 1600 }, (_, index) => [`node_modules/large/${index}.js`, '']));
const LARGE = { 'node_modules/large/0.js': '', 'node_modules/large/data.bin': Buffer.alloc(33 << 20) };

const generator = (target) => `import fs from 'node:fs';
fs.mkdirSync('${target.replace(/\/[^/]*$/, '')}', { recursive: true });
fs.writeFileSync('${target}', 'module.exports = ' + fs.readFileSync('schema.json'));`;

/** A client package, and a test that needs the field `name` of the schema behind it. */
const client = (scripts, target) => ({
  'package.json': manifest('app', { scripts: { test: 'node --test', ...scripts } }),
  'schema.json': '{ "name": 1 }',
  'make.js': generator(target),
  'node_modules/client/package.json': { name: 'client', version: '1.0.0' },
  'node_modules/client/index.js': "module.exports = require('.made/index.js');",
  'src/user.test.js': nodeTest("import fs from 'node:fs';\nimport client from 'client';\nfs.readFileSync('schema.json');", {
    'has a name': 'assert.ok(client.name)',
  }),
});

const TARGETS = ['node_modules/.made/index.js', 'node_modules/client/index.js'];

describe("a run in a copy leaves the user's packages alone", () => {
  test.each([
    ['a folder of its own', 'node make.js', TARGETS[0], {}],
    ['an ordinary package, among large ones', 'node make.js', TARGETS[1], LARGE],
    ['a package, by the shell', `sed 's/^/module.exports = /' schema.json > ${TARGETS[1]}`, TARGETS[1], LARGE],
  ])('when it generates into %s', async (_where, pretest, target, more) => {
    const repo = SteadyRepo.of({ ...client({ pretest }, target), ...more }).edit('schema.json', 'name', 'title');
    expect(blamed(await repo.final())).toEqual(BLAMED);
    expect(repo.read(target)).toContain('title');
  });

  test.each([
    ['Node', "fs.writeFileSync('node_modules/large/0.js', 'written')"],
    ['a stream', "await new Promise((done) => fs.createWriteStream('node_modules/large/new.js').end('written', done))"],
    ['another program', "execSync('cp package.json node_modules/large/0.js')"],
  ])('when a test writes to a linked package through %s', async (_how, write) => {
    const imports = "import fs from 'node:fs';\nimport { execSync } from 'node:child_process';\nimport { add } from './add.js';";
    const body = `if (!process.cwd().endsWith('my repo')) ${write};\n  assert.equal(add(2, 3), 5)`;
    const repo = SteadyRepo.of({ ...ONE_TEST, ...LARGE, 'src/add.test.js': nodeTest(imports, { adds: body }) }).edit(...FAULT);
    const verdict = await repo.final();
    expect([verdict, verdict.violations[0].evidence]).toMatchObject([FAILED, expect.not.stringContaining('may be inherited')]);
    expect([repo.read('node_modules/large/0.js'), repo.has('node_modules/large/new.js')]).toEqual(['', false]);
  });

  test('and a runner that writes nothing there gets links', async () => {
    const body =
      "assert.equal(add(2, 3), 5, fs.appendFileSync(process.env.SEEN, fs.lstatSync('node_modules/large').isSymbolicLink() + ' '))";
    const file = nodeTest("import fs from 'node:fs';\nimport { add } from './add.js';", { adds: body });
    const repo = SteadyRepo.of({ ...ONE_TEST, ...MANY, 'src/add.test.js': file }).edit(...FAULT);
    await repo.final({ env: { SEEN: join(repo.outside, 'seen') } });
    expect(repo.read('../seen')).toContain('true');
    expect(readdirSync(join(repo.dir, 'node_modules'))).toEqual(['large']);
  });
});

describe("what today's code made excuses no failure", () => {
  const GENERATED = {
    '.gitignore': 'node_modules\ngenerated\n',
    'package.json': manifest('app', { scripts: { test: 'node --test', codegen: 'node make.js' } }),
    'schema.json': '{ "name": 1 }',
    'make.js': generator('src/generated/types.cjs'),
    'src/user.test.js': nodeTest("import types from './generated/types.cjs';", { 'has a name': 'assert.ok(types.name)' }),
  };

  test.each([
    ['ignored code', GENERATED],
    ['a folder among the packages', client({ postinstall: 'node make.js' }, TARGETS[0])],
    ['a file of an ordinary package', client({ postinstall: 'node make.js' }, TARGETS[1])],
  ])('%s', async (_what, files) => {
    const repo = SteadyRepo.of(files);
    await repo.sh('node make.js');
    await repo.edit('schema.json', 'name', 'title').sh('node make.js');
    expect(blamed(await repo.final())).toEqual(BLAMED);
  });

  test('though the schema was edited again after that', async () => {
    const repo = SteadyRepo.of({ ...GENERATED, 'package.json': manifest('app') });
    await repo.edit('schema.json', 'name', 'title').sh('node make.js');
    expect(blamed(await repo.append('schema.json', '\n').final())).toEqual(BLAMED);
  });

  test('a database that a test migrates', async () => {
    const migrates = `const db = fs.existsSync('test.db') ? JSON.parse(fs.readFileSync('test.db')) : { applied: [], columns: [] };
  for (const name of fs.readdirSync('migrations').filter((each) => !db.applied.includes(each))) {
    const [verb, column] = fs.readFileSync('migrations/' + name, 'utf8').split(' ');
    db.columns = verb === 'add' ? [...db.columns, column] : db.columns.filter((each) => each !== column);
    db.applied.push(name);
  }
  fs.writeFileSync('test.db', JSON.stringify(db));
  assert.ok(db.columns.includes('email'))`;
    const repo = InProcessRepo.of({
      'package.json': manifest('app'),
      '.gitignore': 'test.db\n',
      'migrations/1.sql': 'add email',
      'src/db.test.js': nodeTest("import fs from 'node:fs';", { 'has an email': migrates }),
    });
    await repo.sh('node --test');
    const verdict = await repo.write({ 'migrations/2.sql': 'drop email' }).final();
    expect([blamed(verdict), verdict.violations[0].evidence]).toEqual([BLAMED, expect.not.stringContaining('may be inherited')]);
  });
});

describe('a test that fails in the same words without its data', () => {
  const needing = (path) => ({
    ...ONE_TEST,
    '.gitignore': '.env\ndata\n',
    'src/add.test.js': nodeTest(
      "import fs from 'node:fs';\nimport { add } from './add.js';\nconst read = (path) => (fs.existsSync(path) ? Number(fs.readFileSync(path)) : 0);",
      { sums: `assert.ok(add(2, read('${path}')) === 5, 'wrong sum')` },
    ),
  });

  test('is not excused by a copy that lacks a folder beside the repository', async () => {
    const repo = SteadyRepo.of(needing('../shared/three.txt')).edit(...FAULT);
    mkdirSync(join(repo.outside, 'shared'));
    writeFileSync(join(repo.outside, 'shared/three.txt'), '3');
    const verdict = await repo.final();
    expect([verdict, verdict.violations[0].evidence]).toMatchObject([FAILED, expect.stringContaining('../shared/three.txt')]);
  });

  test('is not excused by data that was written after the change began, and is by older data', async () => {
    const repo = SteadyRepo.of(needing('data/three.txt')).edit(...HARMLESS);
    expect(await repo.write({ 'data/three.txt': '4' }).final()).toMatchObject(FAILED);
    utimesSync(join(repo.dir, 'data/three.txt'), 1000, 1000);
    expect(await repo.final('--no-cache')).toMatchObject(INHERITED);
  });

  test('is inherited with a setting that was written by hand since', async () => {
    const repo = SteadyRepo.of(needing('.env')).edit(...HARMLESS);
    expect(await repo.write({ '.env': '4' }).final()).toMatchObject(INHERITED);
  });
});
