// The cases of each rule are in the unit tests of libs/guard/drift and libs/guard/contract.
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const POLICY = '.oguard/policy.yaml';
const policy = (text) => ({ [POLICY]: RUNS_NOTHING + text });
const APP = { name: 'app', private: true, type: 'module' };
const BASE = { 'package.json': APP, 'src/a.js': 'export const a = 1;\n', 'tools/run.js': 'run();\n', ...policy('') };
const line = (text, path = 'src/a.js') => ({ [path]: `${BASE[path] ?? ''}${text}\n` });
// Made at run time, so that no scanner finds one in this file.
const random = (length) => createHash('sha512').update('not a secret').digest('base64').replace(/\W/g, '').slice(0, length);
const TOKEN = `ghp_${random(36)}`;

describe('a rule of the policy', () => {
  const log = policy('forbid:\n  - { id: no-log, ast: console.log($$$), paths: [src/**] }\n');
  const others = policy(`limits: { changed_files: 1 }
forbid:
  - { id: no-todo, pattern: TODO, severity: warn }
  - { id: slow, pattern: '(a+)+$' }
`);
  const lowering = { 'src/oguard.yaml': 'version: 1\nseverity: { secret.added: warn }\n' };
  eachChange(BASE, [
    [
      'still holds when the change removes it',
      log,
      { ...policy(''), ...line('console.log(1);') },
      ['ask policy.loosened', 'block no-log'],
    ],
    [
      'has its own severity, and is unknown if it runs too long',
      others,
      { ...line('// TODO'), 'src/b.js': `// ${'a'.repeat(60)}!` },
      ['warn no-todo', 'warn diff.too-large', 'warn check.unknown'],
    ],
    ['keeps its global severity in a module', lowering, line(`'${TOKEN}';`), ['block secret.added']],
  ]);
});

test('a secret is never echoed, not even by another finding', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, [POLICY]: 'version: 1\nforbid:\n  - { id: no-token, pattern: token = }\n' });
  repo.edit('src/add.js', 'return a + b', `const token = '${TOKEN}';\n  return token`);
  const verdict = await repo.final('--full');
  expect(rules(verdict)).toEqual(['block test.failed', 'block secret.added', 'block no-token']);
  const shown = await repo.sh(`node ${CLI} check --format text; ${verdict.violations[1].reproduce}; cat .oguard/state/blobs/*`);
  expect(JSON.stringify([verdict, shown])).not.toContain(TOKEN.slice(4, 20));
});

describe('a dependency', () => {
  const allow = policy('licences: { allow: [MIT, Apache-2.0] }\n');
  const adding = (license, name = 'left') => ({
    'package.json': { ...APP, dependencies: { [name]: '1.0.0' } },
    ...(license ? { [`node_modules/${name}/package.json`]: { name, version: '1.0.0', license } } : {}),
  });
  const ADDED = 'warn dependency.added';
  eachChange(BASE, [
    ['with a licence that is not allowed', allow, adding('GPL-3.0-only'), ['block licence.denied', ADDED]],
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

test('a wrong policy is an error with its file, line, key and the nearest valid one', async () => {
  const repo = SteadyRepo.of(SINGLE).edit(...HARMLESS);
  expect(await repo.write({ [POLICY]: 'version: 1\nlimits:\n  changed_line: 3\n' }).run('check')).toMatchObject({
    exit: 1,
    error: {
      code: 'invalid-policy',
      message: expect.stringMatching(`^${POLICY}:3: .*changed_line`),
      next_action: expect.stringContaining('changed_lines'),
    },
  });
});
