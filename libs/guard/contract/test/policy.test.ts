import { describe, expect, test } from 'vitest';
import { BUILT_IN_RULES } from '../../../../tests/support/rules.ts';
import { twoTrees } from '../../../../tests/support/two-trees.ts';
import { loadPolicy } from '../src/policy/load.ts';

const POLICY = '.oguard/policy.yaml';
const COMMANDS = 'version: 1\nchecks:\n  test: { command: node --test, when: ci }\n';
const policy = (text) => ({ [POLICY]: COMMANDS + text });

const load = (before, after) =>
  loadPolicy({
    ...twoTrees({ 'src/a.js': 'a();\n', ...policy(''), ...before }, after),
    rules: BUILT_IN_RULES,
    named: [],
    isApproved: () => false,
  });

describe('a change to the policy', () => {
  const change = (name, before, after, loosened) => [name, policy(before), policy(after), loosened];
  const forbid = (terms) => `forbid:\n  - { id: no-var, pattern: "var ", ${terms} }\n`;
  const lowering = { 'src/oguard.yaml': 'version: 1\nseverity: { secret.added: warn }\n' };
  test.for([
    change('raises a limit', 'limits: { changed_files: 5 }\n', 'limits: { changed_files: 50 }\n', 1),
    change('lowers a severity', '', 'severity: { test.failed: warn }\n', 1),
    change('softens a rule', forbid('severity: block'), forbid('severity: warn'), 1),
    change("narrows a rule's paths", forbid('paths: [src/**]'), forbid('paths: [src/**, "!src/a.js"]'), 1),
    change('allows another licence', 'licences: { allow: [MIT] }\n', 'licences: { allow: [MIT, GPL-3.0-only] }\n', 1),
    ['overrides a command', {}, { [POLICY]: COMMANDS.replace('node --test', '"true"') }, 1],
    ['deletes a module policy', { 'src/oguard.yaml': `version: 1\n${forbid('')}` }, { 'src/oguard.yaml': null }, 1],
    ['lowers a severity in a new module policy', {}, lowering, 1],
    change('removes a rule', forbid(''), '', 1),
    change('adds a rule', '', forbid(''), 0),
    change('lowers a limit', 'limits: { changed_files: 50 }\n', 'limits: { changed_files: 5 }\n', 0),
    change('raises a severity', '', 'severity: { test.flaky: block }\n', 0),
    change("widens a rule's paths", forbid('paths: [src/**]'), forbid('paths: [src/**, tools/**]'), 0),
    change('only rewords it', 'limits: { changed_files: 5 }\n', '# Keep it small.\nlimits:\n  changed_files: 5\n', 0),
  ])('%s', async ([, before, after, loosened]) => {
    expect((await load(before, after)).loosened).toHaveLength(loosened);
  });
});

describe('a wrong policy is an error with its file, line, key and the nearest valid one', () => {
  test.for([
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
  ])('%j', async ([text, line, key, advice]) => {
    await expect(load({}, { [POLICY]: `version: 1\n${text}\n` })).rejects.toMatchObject({
      code: 'invalid-policy',
      message: expect.stringMatching(`^${POLICY}:${line}: .*${key}`),
      nextAction: expect.stringContaining(advice),
    });
  });

  test('in a module', async () => {
    await expect(load({}, { 'src/oguard.yaml': 'version: 1\nlimit: {}\n' })).rejects.toThrow(/^src\/oguard.yaml:2: /);
  });
});
