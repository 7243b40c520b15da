import { createHash, generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';
import { Repo, rules } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const POLICY = '.oguard/policy.yaml';
const policy = (text) => ({ [POLICY]: RUNS_NOTHING + text });
const APP = { name: 'app', private: true, type: 'module' };
const BASE = { 'package.json': APP, 'src/a.js': 'export const a = 1;\n', 'tools/run.js': 'run();\n', ...policy('') };
const line = (text, path = 'src/a.js') => ({ [path]: `${BASE[path] ?? ''}${text}\n` });
// Made at run time, so that no scanner finds one in this file.
const random = (length) => createHash('sha512').update('not a secret').digest('base64').replace(/\W/g, '').slice(0, length);
const TOKEN = `ghp_${random(36)}`;

describe('forbid', () => {
  const log = policy('forbid:\n  - { id: no-log, ast: console.log($$$), paths: [src/**] }\n');
  const todo = policy("forbid:\n  - { id: no-todo, pattern: 'TODO|FIXME', severity: warn }\n");
  eachChange(BASE, [
    ['an AST rule fires on a new call', log, line("console.log(\n  'x',\n);"), ['block no-log']],
    [
      'it fires in TSX',
      log,
      line('export const A = () => <a onClick={() => console.log(1 as number)} />;', 'src/b.tsx'),
      ['block no-log'],
    ],
    ['it passes over a comment and a string', log, line("// console.log(1)\nconst text = 'console.log(1)';"), []],
    ['it keeps to its paths', log, line('console.log(1);', 'tools/run.js'), []],
    ['it leaves an old call alone', { ...log, ...line('console.log(1);') }, line('console.log(1);\nconst b = 2;'), []],
    [
      'it fires on a second call like the old one',
      { ...log, ...line('console.log(1);') },
      line('console.log(1);\nconsole.log(1);'),
      ['block no-log'],
    ],
    [
      'it leaves a moved call alone',
      { ...log, ...line('console.log(1);') },
      { ...line(''), 'src/b.js': 'console.log(1);\n' },
      [],
    ],
    ['a pattern has its own severity', todo, line('// TODO'), ['warn no-todo']],
    ['it does not fire on a removed line', { ...todo, ...line('// TODO') }, line(''), []],
    [
      'paths alone forbid any change',
      policy('forbid:\n  - { id: frozen, paths: [tools/**] }\n'),
      { 'tools/run.js': null },
      ['block frozen'],
    ],
    ['a rule that the change adds holds at once', {}, { ...log, ...line('console.log(1);') }, ['block no-log']],
    [
      'a rule that the change removes still holds',
      log,
      { ...policy(''), ...line('console.log(1);') },
      ['ask policy.loosened', 'block no-log'],
    ],
    [
      'a pattern that runs too long is unknown',
      policy("forbid:\n  - { id: slow, pattern: '(a+)+$' }\n"),
      line(`// ${'a'.repeat(60)}!`),
      ['warn check.unknown'],
    ],
    [
      "a module's paths are from its folder",
      { 'src/oguard.yaml': 'version: 1\nforbid:\n  - { id: no-var, pattern: "var ", paths: ["*.js"] }\n' },
      { ...line('var b;'), ...line('var c;', 'tools/run.js') },
      ['block no-var'],
    ],
  ]);
});

describe('a secret', () => {
  const key = (type, options) => generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const BLOCK = ['block secret.added'];
  eachChange(BASE, [
    ['a GitHub token', {}, line(`const token = '${TOKEN}';`), BLOCK],
    [
      'one that a comment excuses',
      {},
      line(`// secretlint-disable\nconst token = '${TOKEN}';`),
      [...BLOCK, 'warn suppression.added'],
    ],
    ['a Stripe key', {}, line(`KEY=sk_live_${random(24)}`, 'config/app.env'), BLOCK],
    ['an Ed25519 key', {}, { 'deploy.pem': key('ed25519') }, BLOCK],
    ['a password in a URL', {}, line(`const url = 'postgres://app:${random(14)}@db.shop-prod.com/shop';`), BLOCK],
    ['one in prose', {}, line(`Use ${TOKEN}.`, 'README.md'), BLOCK],
    ['a placeholder', {}, line(`const token = 'ghp_${'x'.repeat(36)}';`), []],
    ['a local database', {}, line("const url = 'postgres://postgres:postgres@localhost/shop';"), []],
    ['a checksum', {}, line(`const integrity = 'sha512-${random(80)}';`), []],
    [
      'one that was there, and moves',
      line(`const token = '${TOKEN}';`),
      { ...line(''), 'src/b.js': `export const token = '${TOKEN}';\n` },
      [],
    ],
  ]);

  test('is never echoed, not even by another finding', async () => {
    const repo = Repo.of({ ...SINGLE, [POLICY]: 'version: 1\nforbid:\n  - { id: no-token, pattern: token = }\n' });
    repo.edit('src/add.js', 'return a + b', `const token = '${TOKEN}';\n  return token`);
    const verdict = await repo.final('--full');
    expect(rules(verdict)).toEqual(['block test.failed', 'block secret.added', 'block no-token']);
    const shown = await repo.sh(`node ${CLI} check --format text; ${verdict.violations[1].reproduce}; cat .oguard/state/blobs/*`);
    expect(JSON.stringify([verdict, shown])).not.toContain(TOKEN.slice(4, 20));
  });
});

describe('a dependency', () => {
  const allow = policy('licences: { allow: [MIT, Apache-2.0] }\n');
  const adding = (license, name = 'left') => ({
    'package.json': { ...APP, dependencies: { [name]: '1.0.0' } },
    ...(license ? { [`node_modules/${name}/package.json`]: { name, version: '1.0.0', license } } : {}),
  });
  const ADDED = 'warn dependency.added';
  eachChange(BASE, [
    ['is noted', {}, adding('GPL-3.0-only'), [ADDED]],
    ['with an allowed licence', allow, adding('MIT'), [ADDED]],
    ['with a choice of licences', allow, adding('(GPL-2.0-only OR MIT)'), [ADDED]],
    ['with another licence', allow, adding('GPL-3.0-only'), ['block licence.denied', ADDED]],
    ['with two that both bind', allow, adding('MIT AND GPL-3.0-only'), ['block licence.denied', ADDED]],
    ['with a licence that cannot be read', allow, adding('UNLICENSED'), ['warn check.unknown', ADDED]],
    ['that is not installed', allow, adding(undefined, 'absent'), ['warn check.unknown', ADDED]],
    [
      'that is only upgraded',
      { ...allow, ...adding('GPL-3.0-only') },
      { 'package.json': { ...APP, dependencies: { left: '2.0.0' } } },
      [],
    ],
    [
      'blocks if the policy says so',
      policy('severity: { dependency.added: block }\n'),
      adding('MIT'),
      ['block dependency.added'],
    ],
    [
      'counts towards a drift rule',
      policy('drift:\n  - { id: heavy, when: { new_dependencies: 1 }, severity: block }\n'),
      adding('MIT'),
      ['block heavy', ADDED],
    ],
    [
      'fires no drift rule with another signal below its threshold',
      policy('drift:\n  - { id: heavy, when: { new_dependencies: 1, unrelated_files: 3 } }\n'),
      adding('MIT'),
      [ADDED],
    ],
  ]);
});

describe('size limits', () => {
  const limits = policy('limits: { changed_files: 2, changed_lines: 5 }\n');
  const lines = (count) => '//\n'.repeat(count);
  eachChange(BASE, [
    ['too many lines', limits, { 'src/b.js': lines(6) }, ['warn diff.too-large']],
    ['too many files', limits, { 'src/b.js': '// b', 'src/c.js': '// c', 'src/d.js': '// d' }, ['warn diff.too-large']],
    ['at the limit', limits, { 'src/b.js': lines(5) }, []],
    ['lockfiles and generated files', limits, { 'yarn.lock': '#\n'.repeat(50), 'src/api.js': `// @generated\n${lines(50)}` }, []],
  ]);
});

describe('a change to the policy', () => {
  const ASK = ['ask policy.loosened'];
  const change = (name, before, after, findings) => [name, policy(before), policy(after), findings];
  const forbid = (terms) => `forbid:\n  - { id: no-var, pattern: "var ", ${terms} }\n`;
  const lowering = { 'src/oguard.yaml': 'version: 1\nseverity: { secret.added: warn }\n' };
  eachChange(BASE, [
    change('raises a limit', 'limits: { changed_files: 5 }\n', 'limits: { changed_files: 50 }\n', ASK),
    change('lowers a severity', '', 'severity: { test.failed: warn }\n', ASK),
    change('softens a rule', forbid('severity: block'), forbid('severity: warn'), ASK),
    change("narrows a rule's paths", forbid('paths: [src/**]'), forbid('paths: [src/**, "!src/a.js"]'), ASK),
    change('allows another licence', 'licences: { allow: [MIT] }\n', 'licences: { allow: [MIT, GPL-3.0-only] }\n', ASK),
    ['overrides a command', {}, { [POLICY]: RUNS_NOTHING.replace('node --test', '"true"') }, ASK],
    ['deletes a module policy', { 'src/oguard.yaml': `version: 1\n${forbid('')}` }, { 'src/oguard.yaml': null }, ASK],
    ['lowers a severity in a new module policy', {}, lowering, ASK],
    ['is not needed for a module to be held to the global severity', lowering, line(`'${TOKEN}';`), ['block secret.added']],
    change('lowers a limit', 'limits: { changed_files: 50 }\n', 'limits: { changed_files: 5 }\n', []),
    change('raises a severity', '', 'severity: { test.flaky: block }\n', []),
    change("widens a rule's paths", forbid('paths: [src/**]'), forbid('paths: [src/**, tools/**]'), []),
    change('only rewords it', 'limits: { changed_files: 5 }\n', '# Keep it small.\nlimits:\n  changed_files: 5\n', []),
  ]);
});

test('a wrong policy is an error with its file, line, key and the nearest valid one', async () => {
  const repo = Repo.of(SINGLE).edit(...HARMLESS);
  const wrong = [
    ['forbids: []', 2, 'forbids', 'forbid'],
    ['limits:\n  changed_line: 3', 3, 'changed_line', 'changed_lines'],
    ['severity:\n  dependency.aded: block', 3, 'dependency.aded', 'dependency.added'],
    ['forbid:\n  - id: a\n    pattern: x\n    severity: blok', 5, 'blok', 'block'],
    ['forbid:\n  - id: a\n    pattern: "("', 4, 'pattern', 'JavaScript'],
    ['forbid:\n  - id: a\n    ast: "console.log(("', 4, 'ast', 'expression'],
    ['forbid:\n  - { id: a, pattern: x }\n  - { id: a, pattern: y }', 4, 'id', 'its own'],
    ['licences:\n  allow: [Apache-2.1]', 3, 'Apache-2.1', 'Apache-'],
    ['drift:\n  - id: a\n    when: { unrelated_file: 1 }', 4, 'unrelated_file', 'unrelated_files'],
    ['drift:\n  - id: a\n    when: { unrelated_files: 1 }\n    severity: block', 5, 'inferences alone', 'warn'],
    ['severity:\n  test.missing: block', 3, 'inference', 'warn'],
  ];
  for (const [text, at, key, advice] of wrong) {
    expect(await repo.write({ [POLICY]: `version: 1\n${text}\n` }).run('check')).toMatchObject({
      exit: 1,
      error: {
        code: 'invalid-policy',
        message: expect.stringMatching(`^${POLICY}:${at}: .*${key}`),
        next_action: expect.stringContaining(advice),
      },
    });
  }
  const { error } = await repo.write({ [POLICY]: null, 'src/oguard.yaml': 'version: 1\nlimit: {}\n' }).run('check');
  expect(error.message).toMatch(/^src\/oguard.yaml:2: /);
});
