// docs/reference/limits.md: what is within a limit opens, and what is past it is refused by name.
import { readDirective } from '@oguard/promises';
import { DEEPEST_DOCUMENT, matcher, parseJsonDocument, parseYaml, POLICY_PATH } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { expect, test } from 'vitest';
import { validate } from '../../libs/agents/hosts/src/install/hook-entries.ts';
import { readPolicy } from '../../libs/guard/contract/src/policy/read.ts';
import { mayExceedAt } from '../../libs/languages/javascript/src/syntax/nesting.ts';
import { CLI } from '../../tools/scratch.mjs';
import { Repo, rules } from '../support/repo.ts';

const nested = (open, close, depth, core = '1') => open.repeat(depth) + core + close.repeat(depth);
const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');
const TOO_DEEP = 'nested more than 250 levels';

test.each([
  ['JSON', (depth) => parseJsonDocument(nested('{"a":', '}', depth), false)],
  ['JSON with a comment', (depth) => parseJsonDocument(`// [\n${nested('[', ']', depth, '"["')}`, true)],
  ['YAML in brackets', (depth) => parseYaml(nested('[', ']', depth))],
  ['YAML in dashes', (depth) => parseYaml(nested('- ', '', depth))],
  ['YAML in aliases', (depth) => parseYaml(`- &a0 1\n${lines(depth - 1, (n) => `- &a${n + 1} [*a${n}]`)}`)],
])('%s may be as deep as the limit, and no deeper', (_what, read) => {
  expect(read(DEEPEST_DOCUMENT).fault).toBeUndefined();
  for (const depth of [DEEPEST_DOCUMENT + 1, 5000]) expect(read(depth).fault.message).toContain(TOO_DEEP);
});

test.each([
  ['nesting', `version: ${nested('[', ']', 100_000)}`, TOO_DEEP],
  ['size', `version: 1\n# ${'x'.repeat(4 << 20)}`, 'larger than 4 MB'],
  ['aliases of aliases', `a0: &a0 x\n${lines(30, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`, 'a million values'],
  ['aliases of a long text', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(2000)}]`, 'a million values'],
  ['an alias inside its own anchor', 'a: &a [*a]', '*a is read as a YAML alias'],
])('a policy past the limit on %s is refused', async (_what, text, message) => {
  await expect(readPolicy(text, POLICY_PATH, BUILT_IN_RULES)).rejects.toMatchObject({
    code: 'invalid-policy',
    message: expect.stringContaining(message),
  });
});

test('thousands of rules may share their paths through one anchor', async () => {
  const text = `version: 1\nforbid:\n- { id: first, paths: &p [a, b] }\n${lines(2000, (n) => `- { id: r${n}, paths: *p, severity: Warn }`)}`;
  expect((await readPolicy(text, POLICY_PATH, BUILT_IN_RULES)).at(-1)).toMatchObject({
    paths: ['a', 'b'],
    severity: 'warn',
    from: { line: 2003 },
  });
});

test('settings, directives and globs past their limits are refused', () => {
  expect(() => validate('settings.json', nested('{"a":', '}', 100_000), [])).toThrow(TOO_DEEP);
  expect(readDirective(`{"version":1,"kind":${nested('[', ']', 2000)}}`).problem).toContain('kind must be one of');
  expect(() => matcher(['a'.repeat(70_000)])).toThrow('longer than 16,000');
});

test.each([
  ['lists', nested('[', ']', 1001)],
  ['a sum of strings', '"a;" +\n'.repeat(1001)],
  ['calls', `a${'\n  .b()'.repeat(1001)}`],
  ['branches', 'if (a) { b(); } else\n'.repeat(1001)],
  ['elements', nested('<a><b/>', '</a>', 1001)],
  ['type arguments', nested('A<B, ', '>', 1001)],
])('deep %s are suspected from the text alone', (_what, source) => {
  expect(mayExceedAt(source, 1000)).toBeDefined();
});

test('code that is only long is not suspected', () => {
  for (const piece of ['const a = b.c(1) + 2\n\n', '<a b="c">{d}</a>', '"(((", ', '// ((\n', 'function f() {}\n'])
    expect([piece, mayExceedAt(piece.repeat(2000), 1000)]).toEqual([piece, undefined]);
});

test('source that would crash the parser is unknown when it changes, and harmless when it does not', async () => {
  const repo = Repo.of({ 'old.js': `export default ${nested('[', ']', 100_000)};` });
  repo.write({ 'deep.js': `\nexport default ${'1 + '.repeat(100_000)}1;`, 'long.js': `export default ${'1 + '.repeat(1500)}1;` });
  const verdict = await repo.final();
  expect(rules(verdict)).toEqual(['block check.unknown', 'warn test.missing']);
  expect(verdict.violations).toMatchObject([
    { file: 'deep.js', line: 2, message: expect.stringContaining('more than 2000 levels') },
    { file: 'long.js' },
  ]);
});

test("another tool's config that is too deep is an error, and a directive that never ends is refused", async () => {
  const repo = Repo.of({ 'a.js': '', 'tsconfig.json': {}, '.eslintrc.json': {} });
  for (const path of ['tsconfig.json', '.eslintrc.json', 'package.json']) {
    repo.git('checkout', '.');
    const { error } = await repo
      .write({ [path]: nested('{"exports":', '}', 20_000) })
      .run('check', { env: { NODE_OPTIONS: '' } });
    expect(error).toMatchObject({ code: 'too-deep', message: `${path} cannot be read: it is ${TOO_DEEP} deep.` });
  }
  expect((await repo.write({ 'package.json': null }).sh(`yes | node ${CLI} promise`)).stdout).toContain('larger than 4 kB');
});

test('a change to an API document that is too large to read is unknown', async () => {
  const document = (version) => `{ "openapi": "3.0.${version}"${' '.repeat(33 << 20)}}`;
  const verdict = await Repo.of({ 'openapi.json': document(0) })
    .write({ 'openapi.json': document(1) })
    .final();
  expect(verdict.violations).toMatchObject([
    { rule_id: 'check.unknown', file: 'openapi.json', message: expect.stringContaining('32 MB') },
  ]);
});
