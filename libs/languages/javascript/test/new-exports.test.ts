import { expect, test } from 'vitest';
import { withNewExports } from '../src/syntax/new-exports.ts';

test.each([
  [
    'a declaration, with the new names that it uses and no others',
    "import { a } from './a';\nexport const f = () => a;",
    "import { a, b, type C, d } from './a';\nconst K = 2;\nexport const f = () => g(d);\nexport function g(x: C) { return b * K }",
    ['g'],
    "import { b } from './a';\nimport { type C } from './a';\nconst K = 2;\nexport function g(x: C) { return b * K };\n",
  ],
  [
    'one name of a list',
    'const f = 1;\nexport { f };',
    'const f = 2, h = 3;\nconst g = 4;\nexport { f, g };',
    ['g'],
    'const g = 4;\nexport { g };\n',
  ],
  ['a whole module', 'export {};', "export * from './g';", ['* from ./g'], "export * from './g';\n"],
  [
    'a CommonJS export',
    'exports.f = 1',
    "const { b } = require('./a')\nexports.f = 2\nexports.g = () => b",
    ['g'],
    "const { b } = require('./a');\nexports.g = () => b;\n",
  ],
])('adds %s', (_what, old, now, names, tail) => {
  expect(withNewExports('a.ts', old, now, names)?.replaceAll(';;', ';')).toBe(`${old}\n${tail}`);
});

test('adds nothing where an old declaration would have to change', () => {
  expect(withNewExports('a.js', 'function g() { return 1 }', 'export function g() { return 2 }', ['g'])).toBeUndefined();
});
