import { parseSource } from '@oguard/common';
import { LANGUAGE_NAMES, languageOf, USUAL_ENDINGS } from '@oguard/util';
import { expect, test } from 'vitest';
import { claimsOf, isNamedAsOtherTest } from '../src/files.ts';
import { holdsOtherTests, withTestsOf } from '../src/inline-tests.ts';
import { LANGUAGES } from '../src/table.ts';

test.each(LANGUAGE_NAMES)('%s has a grammar, and an adapter that is shown its source', async (name) => {
  const path = `src/a.${USUAL_ENDINGS[LANGUAGE_NAMES.indexOf(name)]}`;
  const { syntax, tools } = LANGUAGES[name];
  expect(languageOf(path)).toBe(name);
  expect(syntax.itemsOf(parseSource(path, ''))).toEqual([]);
  expect(path).toMatch(tools.shownToAdapter);
  expect((await tools.load()).adapter.discover).toBeTypeOf('function');
});

test.each(['py', 'a.py/README', 'a.pyc', 'a.ts'])('%s is in no other language', (path) => {
  expect(languageOf(path)).toBeUndefined();
});

test.each([
  ['pkg/test_a.py', true],
  ['pkg/contest_a.py', false],
  ['crate/tests/a.rs', true],
  ['crate/tests/common/mod.rs', false],
  ['src/test/java/ATest.java', true],
  ['src/main/java/ATest.java', false],
])('%s is named as a test: %s', (path, expected) => {
  expect(isNamedAsOtherTest(path)).toBe(expected);
});

test('a file is source only inside a unit of its language', () => {
  const languageAt = claimsOf({ python: ['api'] });
  expect(['api/a.py', 'web/a.py', 'api/a.rs'].map(languageAt)).toEqual([LANGUAGES.python, undefined, undefined]);
});

test('tests that stand beside their code can be laid over another version of it', () => {
  const version = (code, check) => `fn a() { ${code} }\n\n#[test]\nfn t() { ${check} }\n`;
  expect(holdsOtherTests('a.rs', version(1, 1), version(2, 1))).toBe(false);
  expect(holdsOtherTests('a.rs', version(1, 1), version(1, 2))).toBe(true);
  expect(withTestsOf('a.rs', version(1, 1), version(2, 2))).toBe(version(1, 2));
});
