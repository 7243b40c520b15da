// Each runner and linter, on names that a shell, a glob, a URL or a parser of flags would take for something else.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GRADLE, MAVEN, PYTHON, RUST } from '../support/languages.ts';
import { moveTo, places } from '../support/ordinary.ts';
import { Repo } from '../support/repo.ts';
import { TSCONFIG } from '../support/sources.ts';

const NAMES = [
  'a b',
  'caf\u00e9',
  'the\u0301',
  `it's "q"`,
  '[id]',
  'x*',
  '{a,b}',
  '(group)',
  '$HOME `a`',
  '-dash',
  '!a;b&c',
  '100%25',
  '{root}',
  'two\nlines',
];
const FOLDER = `-a b\u00e9e\u0301 'q' [id] {a,b} (c) $d`;
const ROOT = `-a b\u00e9e\u0301 'q' [id] {a,b} (c) $d & e`;

const required = (name) => `const { add } = require(${JSON.stringify(`./${name}.js`)});`;
const source = 'exports.add = (a, b) => a + b;\n';
const RUNNERS = {
  'node:test': { script: 'node --test', tools: [], header: "const test = require('node:test');" },
  Vitest: { script: 'vitest run --globals', tools: ['vitest'], header: '' },
  Jest: { script: 'jest', tools: ['newer:jest'], header: '' },
};
const testOf = (header, name) =>
  `${header} ${required(name)}\ntest('adds', () => {\n  require('node:assert').equal(add(2, 3), 5);\n});\n`;

const LINTERS = {
  ESLint: ['eslint .', 'newer:eslint', { 'eslint.config.mjs': "export default [{ rules: { 'no-debugger': 'error' } }];\n" }],
  oxlint: ['oxlint -D no-debugger', 'oxlint', {}],
  Biome: ['biome lint --only=suspicious/noDebugger', 'newer:@biomejs/biome', { 'biome.json': {} }],
  tsc: [
    'tsc --noEmit',
    'typescript',
    { 'tsconfig.json': { compilerOptions: { ...TSCONFIG.compilerOptions, checkJs: true }, include: ['**/*'] } },
  ],
};

function under(root, folder, files, tools) {
  const inner = Object.entries(files).map(([path, text]) => [join(folder, path), text]);
  const repo = Repo.of({ ...(folder && { 'package.json': { workspaces: ['packages/*'] } }), ...Object.fromEntries(inner) });
  renameSync(repo.dir, join(repo.outside, root));
  return moveTo(repo, root).install(...tools);
}

const LAYOUTS = [
  ['files', 'repo', '', NAMES],
  ['a package and a root', ROOT, `packages/${FOLDER}`, ['add']],
];

/** Every file is blamed at its line, and each command reproduces its block and passes once that is mended. */
async function expectBlamed(repo, expected) {
  const verdict = await repo.final('--full');
  expect(
    places(verdict)
      .filter((place) => !place.startsWith('test.missing'))
      .toSorted(),
  ).toEqual(expected.toSorted());
  const lines = [...new Set(verdict.violations.filter(({ severity }) => severity === 'block').map(({ reproduce }) => reproduce))];
  const failing = async () => {
    const found = [];
    for (const line of lines) if ((await repo.sh(line)).exit !== 0) found.push(line);
    return found;
  };
  expect(await failing()).toEqual(lines);
  repo.git('checkout', '--quiet', '.');
  expect(await failing()).toEqual([]);
}

describe.for(LAYOUTS)('odd names of %s', ([, root, folder, names]) => {
  test.for(Object.entries(RUNNERS))('under %s', async ([runner, { script, tools, header }]) => {
    const files = names.flatMap((name) => [
      [`${name}.js`, source],
      [`${name}.test.js`, testOf(header, name)],
    ]);
    const repo = under(
      root,
      folder,
      { 'package.json': { name: 'one', private: true, scripts: { test: script } }, ...Object.fromEntries(files) },
      tools,
    );
    // Under Jest, such a name leaves only the line on which the test begins.
    for (const name of names) repo.edit(join(folder, `${name}.js`), 'a + b', 'a - b');
    expect.hasAssertions();
    await expectBlamed(
      repo,
      names.map((name) => `test.failed ${join(folder, name)}.test.js:${runner === 'Jest' && /[%\n]/.test(name) ? 2 : 3}`),
    );
  });

  test.for(Object.entries(LINTERS))('under %s', async ([tool, [script, installed, config]]) => {
    const [kind, rule, fault] =
      tool === 'tsc' ? ['typecheck', 'typecheck.failed', 'absent();\n'] : ['lint', 'lint.failed', 'debugger;\n'];
    // The compiler prints a line break in a name as it is, so its output cannot say where the name begins.
    const printable = names.filter((name) => tool !== 'tsc' || !name.includes('\n'));
    const files = Object.fromEntries(printable.map((name) => [`${name}.js`, 'export const a = 1;\n']));
    const repo = under(
      root,
      folder,
      { 'package.json': { name: 'one', private: true, type: 'module', scripts: { [kind]: script } }, ...config, ...files },
      [installed],
    );
    for (const path of Object.keys(files)) repo.append(join(folder, path), fault);
    expect.hasAssertions();
    await expectBlamed(
      repo,
      Object.keys(files).map((path) => `${rule} ${join(folder, path)}:2`),
    );
  });
});

const JAVA = ['core/src/main/java/shop/Tax.java', 'api/src/test/java/shop/GrossTest.java:9'];

test.for<[string, RegExp, object, ...string[]]>([
  ['pytest', /^$/g, PYTHON, 'py/core/src/shop_core/tax.py', 'py/api/tests/test_gross.py:6', 'min(net, 100) * 25'],
  ['Cargo', /[[\]]/g, RUST, 'crates/core/src/tax.rs', 'crates/api/tests/gross.rs:3', 'net.min(100) * 25'],
  ['Maven', /[^ -~]/g, MAVEN, ...JAVA, 'Math.min(net, 100) * 25'],
  ['Gradle', /^$/g, GRADLE, ...JAVA, 'Math.min(net, 100) * 25'],
])('odd names of a folder and a root under %s', async ([, refused, files, path, place, fault]) => {
  // Cargo cannot expand its members below a bracket, and Debian's Surefire cannot start below an accent.
  const [folder, root] = [FOLDER, ROOT].map((name) => name.replace(refused, ''));
  const repo = Repo.of(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text])));
  renameSync(repo.dir, join(repo.outside, root));
  repo.env.LANG = 'C.UTF-8';
  // A `reproduce` line is a plain Gradle command, whose daemon would outlive the test.
  repo.env.GRADLE_OPTS = '-Dorg.gradle.daemon=false';
  expect.hasAssertions();
  await expectBlamed(moveTo(repo, root).edit(`${folder}/${path}`, 'net * 25', fault), [`test.failed ${folder}/${place}`]);
});

test('a test process that Maven cannot start is no pass', async () => {
  const repo = Repo.of(MAVEN);
  repo.edit('pom.xml', '<properties>', '<properties><argLine>-XX:NoSuchOption</argLine>').commit();
  const { checks } = await repo.edit('api/src/main/java/shop/Gross.java', 'net +', 'net -').final();
  expect(checks.map(({ status }) => status)).toEqual([expect.not.stringMatching('passed')]);
});
