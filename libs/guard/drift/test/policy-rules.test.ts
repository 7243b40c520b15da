import { createHash, generateKeyPairSync } from 'node:crypto';
import { describe } from 'vitest';
import { eachChange } from './observe.ts';

const POLICY = '.oguard/policy.yaml';
const policy = (text) => ({ [POLICY]: `version: 1\n${text}` });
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
    ['a rule that the change removes still holds', log, { ...policy(''), ...line('console.log(1);') }, ['block no-log']],
    [
      'a pattern that runs too long is unknown',
      policy("forbid:\n  - { id: slow, pattern: '(a+)+$' }\n"),
      line(`// ${'a'.repeat(60)}!`),
      ['unapplied'],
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
  const SECRET = ['secret'];
  eachChange(BASE, [
    ['a GitHub token', {}, line(`const token = '${TOKEN}';`), SECRET],
    ['one that a comment excuses', {}, line(`// secretlint-disable\nconst token = '${TOKEN}';`), [...SECRET, 'suppression']],
    ['a Stripe key', {}, line(`KEY=sk_live_${random(24)}`, 'config/app.env'), SECRET],
    ['an Ed25519 key', {}, { 'deploy.pem': key('ed25519') }, SECRET],
    ['a password in a URL', {}, line(`const url = 'postgres://app:${random(14)}@db.shop-prod.com/shop';`), SECRET],
    ['one in prose', {}, line(`Use ${TOKEN}.`, 'README.md'), SECRET],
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
});

describe('a dependency', () => {
  const allow = policy('licences: { allow: [MIT, Apache-2.0] }\n');
  const adding = (license, name = 'left') => ({
    'package.json': { ...APP, dependencies: { [name]: '1.0.0' } },
    ...(license ? { [`node_modules/${name}/package.json`]: { name, version: '1.0.0', license } } : {}),
  });
  const ADDED = 'new dependency';
  eachChange(BASE, [
    ['is noted', {}, adding('GPL-3.0-only'), [ADDED]],
    ['with an allowed licence', allow, adding('MIT'), [ADDED]],
    ['with a choice of licences', allow, adding('(GPL-2.0-only OR MIT)'), [ADDED]],
    ['with another licence', allow, adding('GPL-3.0-only'), ['licence', ADDED]],
    ['with two that both bind', allow, adding('MIT AND GPL-3.0-only'), ['licence', ADDED]],
    ['with a licence that cannot be read', allow, adding('UNLICENSED'), ['unapplied', ADDED]],
    ['that is not installed', allow, adding(undefined, 'absent'), ['unapplied', ADDED]],
    [
      'that is only upgraded',
      { ...allow, ...adding('GPL-3.0-only') },
      { 'package.json': { ...APP, dependencies: { left: '2.0.0' } } },
      [],
    ],
  ]);
});

describe('size limits', () => {
  const limits = policy('limits: { changed_files: 2, changed_lines: 5 }\n');
  const lines = (count) => '//\n'.repeat(count);
  eachChange(BASE, [
    ['too many lines', limits, { 'src/b.js': lines(6) }, ['too-large']],
    ['too many files', limits, { 'src/b.js': '// b', 'src/c.js': '// c', 'src/d.js': '// d' }, ['too-large']],
    ['at the limit', limits, { 'src/b.js': lines(5) }, []],
    ['lockfiles and generated files', limits, { 'yarn.lock': '#\n'.repeat(50), 'src/api.js': `// @generated\n${lines(50)}` }, []],
  ]);
});
