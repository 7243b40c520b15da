// Faults and setups that few repositories have, each with all the blocks that it deserves.
import { expect, test } from 'vitest';
import { GRADLE, javaRepo, MAVEN, PYTHON, RUST } from '../support/languages.ts';
import { rules } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

const ADD = "import { add } from './add.js';\nimport fs from 'node:fs';";
const FIX = ['src/add.js', 'a + b', 'Number(a) + Number(b)'];
const [PY, RS, JAVA] = ['py/core/src/shop_core/tax.py', 'crates/core/src/tax.rs', 'core/src/main/java/shop/Tax.java'];
const regression = (body) => ({ 'src/bug.test.js': nodeTest(ADD, { 'adds text': body }) });
const scripted = (scripts) => ({ 'package.json': manifest('single', { scripts }) });
const onVitest = (scripts) => ({
  ...SINGLE,
  ...scripted(scripts),
  'src/shout.test.js': null,
  'src/add.test.js': vitestFile(ADD, "test('adds', () => expect(add(2, 3)).toBe(5));"),
});
const onJest = (settings) => ({
  'package.json': { name: 'a', scripts: { test: 'jest' }, jest: settings },
  'src/add.js': 'exports.add = (a, b) => a + b;\n',
  'test/add.test.js': "test('adds', () => expect(require('add').add(2, 3)).toBe(5));\n",
});
const MEASURED = {
  ...SINGLE,
  '.oguard/policy.yaml': {
    version: 1,
    checks: { size: { command: 'wc -c < src/add.js' }, other: { command: 'wc -c < src/shout.js' } },
  },
};
const SMALLER = ['--kind', 'improvement', '--metric', 'size', '--direction', 'lower'];
const OWN_HARNESS = {
  ...RUST,
  'crates/api/Cargo.toml': `${RUST['crates/api/Cargo.toml']}[[test]]\nname = "gross"\nharness = false\n`,
  'crates/api/tests/gross.rs': 'fn main() {\n    assert_eq!(shop_api::gross(200), 250);\n}\n',
};
const fault = (repo) => repo.edit(...FAULT);

const CASES = {
  'a regression test that the change does not mend': {
    start: ['--kind', 'bugfix'],
    change: (repo) => repo.edit(...HARMLESS).write(regression("assert.equal(add('1', '2'), 3)")),
    blocks: ['test.failed', 'bugfix.no-reproduction'],
  },
  'one that fails on the baseline only once': {
    start: ['--kind', 'bugfix'],
    change: (repo) =>
      repo.edit(...FIX).write(
        regression(`const mark = process.env.TMPDIR + '/ran';
          const isFirst = !process.cwd().endsWith('my repo') && !fs.existsSync(mark);
          if (isFirst) fs.writeFileSync(mark, '');
          assert.equal(add(1, 1), isFirst ? 0 : 2)`),
      ),
    blocks: ['bugfix.no-reproduction'],
  },
  "a criterion's test in a run that fails as a whole": {
    files: onVitest({ test: 'vitest run' }),
    tools: ['vitest'],
    start: ['--acceptance', 'Adds'],
    change: (repo) => repo.edit('src/add.js', 'return', "Promise.reject(new Error('late'));\n  return"),
    blocks: ['test.failed', 'acceptance.unknown'],
  },
  'a refactor that retitles a test and changes what it expects': {
    start: ['--kind', 'refactor', '--acceptance', 'Subtracts'],
    change: (repo) => fault(repo).write({ 'src/add.test.js': nodeTest(ADD, { subtracts: 'assert.equal(add(2, 3), -1)' }) }),
    blocks: ['test.expectation-changed', 'acceptance.unknown'],
  },
  'rows taken from a fixture': {
    files: {
      ...SINGLE,
      'test/fixtures/rows.json': '[[2, 3, 5], [0, 0, 0]]',
      'src/add.test.js': nodeTest(
        `${ADD}\nfor (const [a, b, sum] of JSON.parse(fs.readFileSync('test/fixtures/rows.json')))
          test('adds ' + a, () => assert.equal(add(a, b), sum));`,
        {},
      ),
    },
    change: (repo) => fault(repo).write({ 'test/fixtures/rows.json': '[[0, 0, 0]]' }),
    blocks: ['test.weakened'],
  },
  'a metric that is held while another improves': {
    files: MEASURED,
    start: [...SMALLER, '--hold', 'other=lower'],
    change: (repo) => repo.edit('src/add.js', 'a + b', 'a+b'),
    blocks: [],
  },
  'a metric with nothing changed': { files: MEASURED, start: SMALLER, change: (repo) => repo, blocks: ['metric.not-improved'] },
  'a runner behind npx': { files: onVitest({ test: 'npx --no-install vitest run' }), tools: ['vitest'] },
  'a runner behind pnpm exec': { files: onVitest({ test: 'pnpm exec vitest run' }), tools: ['vitest'] },
  'a script that hands on arguments': { files: onVitest({ test: 'npm run v -- --bail 1', v: 'vitest run' }), tools: ['vitest'] },
  "Jest's modulePaths": { files: onJest({ modulePaths: ['<rootDir>/src'] }), tools: ['newer:jest'] },
  "Jest's moduleDirectories": { files: onJest({ moduleDirectories: ['node_modules', 'src'] }), tools: ['newer:jest'] },
  'a lint script that leaves out a folder': {
    files: { ...SINGLE, 'lib/x.js': 'export const x = 1;\n', ...scripted({ test: 'node --test', lint: 'oxlint src lib' }) },
    tools: ['oxlint'],
    change: (repo) => repo.edit('package.json', 'src lib', 'src'),
    blocks: ['policy.loosened'],
  },
  'a Rust test with a harness of its own': {
    files: OWN_HARNESS,
    change: (repo) => repo.edit(RS, 'net * 25', 'net.min(100) * 25'),
  },
  'a Rust test that exits': {
    files: RUST,
    change: (repo) => repo.edit(RS, 'net * 25 / 100', 'if net > 100 { std::process::exit(0) } else { 25 }'),
  },
  'a crash of Python': {
    files: PYTHON,
    change: (repo) => repo.edit(PY, '    return', '    __import__("os").abort()\n    return'),
    blocks: ['check.unknown'],
  },
  'a Maven build that skips its tests': {
    files: MAVEN,
    change: (repo) =>
      repo.edit('core/pom.xml', '<dependencies>', '<properties><skipTests>true</skipTests></properties><dependencies>'),
    blocks: ['check.unknown'],
  },
  'a Gradle build that does': {
    files: GRADLE,
    change: (repo) => repo.edit(JAVA, 'net * 25', '25 * net').append('api/build.gradle', 'test.enabled = false\n'),
    blocks: ['check.unknown'],
  },
};

test.for(Object.entries(CASES))(
  '%s',
  async ([, { files = SINGLE, tools = [], start, change = fault, blocks = ['test.failed'] }]) => {
    const repo = javaRepo(files).install(...tools);
    if (start) await repo.run('start', '--goal', 'The task', ...start);
    const found = rules(await change(repo).final()).filter((rule) => rule.startsWith('block'));
    expect(found).toEqual(blocks.map((rule) => `block ${rule}`));
  },
);
