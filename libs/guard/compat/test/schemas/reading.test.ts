import { expect, test } from 'vitest';
import { compareSchemas, listSchemas } from '../../src/schemas/load.ts';
import { compare, schemaFile, treeOf } from './support.ts';

const DRAFT = '$schema: https://json-schema.org/draft/2020-12/schema\n';
const range = (length: number) => Array.from({ length }, (_, index) => index);
const effects = async (before: object, after: object) => {
  const { changes, unknowns } = await compare(schemaFile(before), schemaFile(after));
  return [...changes.map(({ effect }) => effect), ...unknowns.map(() => 'unknown')];
};

test('manifests, lockfiles, workflows and code are not read at all', async () => {
  const paths = ['package.json', 'pnpm-lock.yaml', 'a/tsconfig.build.json', '.github/workflows/ci.yml', 'src/a.ts'];
  const state = (text: string) => ({ ...schemaFile({}), ...Object.fromEntries(paths.map((path) => [path, text])) });
  const reads: string[][] = [];
  expect(await compare(state('a'), state('b'), {}, reads)).toEqual({ changes: [], unknowns: [] });
  expect(reads).toEqual([]);
});

test('changed translations are read, and nothing else is', async () => {
  const state = (word: string) => ({
    ...schemaFile({}),
    'en.json': JSON.stringify({
      type: word,
      required: 'Required',
      properties: 'Properties',
      format: 'Format',
      items: { one: 'Item' },
    }),
  });
  const reads: string[][] = [];
  await compare(state('Type'), state('Kind'), {}, reads);
  expect(reads).toEqual([['en.json'], ['en.json']]);
});

test('a document in many files is read in three batches', async () => {
  const state = (most: number) => ({
    ...schemaFile({ properties: Object.fromEntries(range(50).map((n) => [n, { $ref: `parts/${n}.yaml` }])) }),
    ...Object.fromEntries(range(50).map((n) => [`parts/${n}.yaml`, `maximum: ${n === 7 ? most : 1}`])),
  });
  const reads: string[][] = [];
  const { changes } = await compare(state(2), state(1), {}, reads);
  expect(changes).toMatchObject([{ file: 'parts/7.yaml', effect: 'breaking' }]);
  expect(reads).toHaveLength(3);
});

test.each([
  ['a.yaml', (most: number) => `\uFEFF${DRAFT}type: string\nmaxLength: ${most}\n`],
  ['a.json', (most: number) => `\uFEFF{ "$schema": "http://json-schema.org/schema",\n"type": "string",\n"maxLength": ${most} }`],
  ['a.jsonc', (most: number) => `{ "$schema": "http://json-schema.org/schema",\n// why\n"maxLength": ${most}, }`],
])('%s may have a byte-order mark, comments and CRLF', async (path, text) => {
  const report = await compare({ [path]: text(3) }, { [path]: text(2).replaceAll('\n', '\r\n') });
  expect(report).toMatchObject({ changes: [{ effect: 'breaking', line: 3 }], unknowns: [] });
});

test('a trailing comma that the change brought into JSON is unknown', async () => {
  const text = '{ "$schema": "http://json-schema.org/schema",\n"type": "string"\n}';
  const report = await compare({ 'a.json': text }, { 'a.json': text.replace('"string"', '"string",') });
  expect(report).toMatchObject({ changes: [], unknowns: [{ file: 'a.json', line: 3 }] });
});

test('mending a document that did not parse is only suspected', async () => {
  const report = await compare({ 'a.yaml': `${DRAFT}type: [string` }, { 'a.yaml': `${DRAFT}type: [string]` });
  expect(report).toMatchObject({ changes: [{ effect: 'suspected' }], unknowns: [] });
});

test('aliases that multiply without bound are refused', async () => {
  const levels = range(40).map((n) => `x-${n + 1}: &l${n + 1} [*l${n}, *l${n}]\n`);
  const { unknowns } = await compare({ 'a.yaml': DRAFT }, { 'a.yaml': `${DRAFT}x-0: &l0 a\n${levels.join('')}` });
  expect(unknowns).toMatchObject([{ reason: expect.stringContaining('aliases') }]);
});

const ladder = (depth: number, rung: (next: object) => object, end: object) => ({
  $ref: '#/$defs/0',
  $defs: Object.fromEntries([...range(depth).map((n) => rung({ $ref: `#/$defs/${n + 1}` })), end].entries()),
});

test.each([
  ['properties', 1500, (next: object) => ({ properties: { a: next, b: next } })],
  ['allOf', 60, (next: object) => ({ allOf: [next, next] })],
  ['anyOf', 60, (next: object) => ({ anyOf: [next, next] })],
  ['unions of lists', 200, (next: object) => ({ anyOf: [1, 2].map((minItems) => ({ type: 'array', minItems, items: next })) })],
])('a definition that %s reach in very many ways is reported once', async (_, depth, rung) => {
  expect(await effects(ladder(depth, rung, { maxLength: 2 }), ladder(depth, rung, { maxLength: 1 }))).toEqual(['breaking']);
});

test('unions too many to multiply out are compared one by one', async () => {
  const state = (last: string[]) => ({
    allOf: range(30).map((n) => ({ anyOf: [{ required: [`a${n}`] }, { required: n === 20 ? last : [`b${n}`] }] })),
  });
  expect(await effects(state(['b']), state(['b', 'c']))).toEqual(['breaking']);
});

test('nesting beyond the stack is unknown', async () => {
  const state = (end: string) => ({
    'a.json': `{"$schema":"http://json-schema.org/schema","items":${'{"items":'.repeat(20_000)}${end}${'}'.repeat(20_001)}`,
  });
  expect((await compare(state('{}'), state('false'))).unknowns).toMatchObject([{ file: 'a.json' }]);
});

test('a pattern that backtracks without end is unknown', async () => {
  expect(await effects({ enum: [`${'a'.repeat(60)}!`] }, { pattern: '^(a+)+$' })).toEqual(['unknown']);
});

test('one cause names every operation that it breaks, and no other', async () => {
  const body = { content: { 'application/json': { schema: { $ref: '#/components/schemas/Order' } } } };
  const state = (maxLength: number) => ({
    'api.json': JSON.stringify({
      openapi: '3.1.0',
      paths: { '/orders': { get: { responses: { 200: body } }, put: { requestBody: body }, post: { requestBody: body } } },
      components: { schemas: { Order: { properties: { lines: { items: { properties: { sku: { maxLength } } } } } } } },
    }),
  });
  expect((await compare(state(9), state(5))).changes).toMatchObject([
    {
      name: 'PUT /orders',
      message: 'PUT /orders, request body, at lines[].sku: `maxLength` was 9 and is now 5. It also reaches POST /orders.',
      evidence: '#/components/schemas/Order/properties/lines/items/properties/sku/maxLength: was 9, is 5',
    },
  ]);
});

test('a break is reproduced by the changed files of its document, even where its own file is unchanged', async () => {
  const state = (target: string) =>
    treeOf({
      'a.yaml': `${DRAFT}$ref: ${target}`,
      'long.yaml': 'maxLength: 9',
      'short.yaml': 'maxLength: 3',
      'other.yaml': target,
    });
  const { changes } = await compareSchemas({
    before: state('long.yaml'),
    after: state('short.yaml'),
    changes: ['a.yaml', 'other.yaml'].map((path) => ({ path, status: 'modified', line: 1, changedLines: 1 })),
    showChange: (paths) => `show ${paths.join(' ')}`,
  });
  expect(changes).toMatchObject([{ effect: 'breaking', file: 'short.yaml', reproduce: 'show a.yaml' }]);
});

test('beside an API in one file, changed data costs no more reads', async () => {
  const state = (word: string) => ({
    ...schemaFile({}),
    'openapi.yaml': 'openapi: 3.1.0\npaths: {}',
    'en.yaml': `hello: ${word}`,
  });
  const reads: string[][] = [];
  expect(await compare(state('Hi'), state('Hello'), {}, reads)).toEqual({ changes: [], unknowns: [] });
  expect(reads).toEqual([['en.yaml'], ['en.yaml']]);
});

test('a fragment with no keyword is compared, whatever the document that names it is called', async () => {
  const state = (sizes: string) => ({ 'shirt.yaml': `${DRAFT}$ref: 'all%20sizes.yaml#/shirt'`, 'all sizes.yaml': sizes });
  const { changes } = await compare(state('shirt: true'), state('shirt: false'));
  expect(changes).toMatchObject([{ effect: 'breaking', file: 'all sizes.yaml' }]);
});

test.each([
  ['enum: [1, N]', ['unknown']],
  ['const: N', ['unknown']],
  ['maximum: N', ['suspected']],
  ['examples: [{ const: N }]', []],
])('two integers that round alike are not taken for equal: %s', async (line, expected) => {
  const state = (number: string, rest = '') => ({ 'a.yaml': DRAFT + rest + line.replace('N', number) });
  const { changes, unknowns } = await compare(state('9007199254740993'), state('9007199254740992'));
  expect([...changes.map(({ effect }) => effect), ...unknowns.map(() => 'unknown')]).toEqual(expected);
  expect(await compare(state('9007199254740993'), state('9007199254740993', 'title: A\n'))).toEqual({
    changes: [],
    unknowns: [],
  });
});

test('an identity follows what changed and how, not where it is written', async () => {
  const identity = async (after: object) => (await compare(schemaFile({ maxLength: 9 }), schemaFile(after))).changes[0]!.identity;
  expect(await identity({ title: 'Moved down', maxLength: 5 })).toBe(await identity({ maxLength: 5 }));
  expect(await identity({ maxLength: 4 })).not.toBe(await identity({ maxLength: 5 }));
});

test('equal breaks in two members of a list stay two', async () => {
  const state = (maximum: number) => ({ prefixItems: [{ maximum }, { maximum }] });
  expect(await effects(state(2), state(1))).toEqual(['breaking', 'breaking']);
});

test('a tree lists its public documents, without their fragments', async () => {
  const tree = treeOf({
    'api.yaml': 'openapi: 3.0.3\npaths: { /a: { $ref: part.yaml } }',
    'part.yaml': 'get: { responses: {} }',
    'old.yaml': 'swagger: "2.0"\npaths: {}',
    'events/paid.yaml': DRAFT,
    'test/a.yaml': DRAFT,
    'tool.json': '{ "$schema": "./schema.json", "type": "string" }',
  });
  expect(await listSchemas(tree)).toEqual([
    { path: 'api.yaml', kind: 'openapi-3.0', event: false },
    { path: 'events/paid.yaml', kind: 'json-schema', event: true },
    { path: 'old.yaml', kind: 'unsupported', event: false },
  ]);
});

test('a removal is known by what happened, and not by a name that says so', async () => {
  const removals = async (before: object, after: object) =>
    (await compare(schemaFile(before), schemaFile(after))).changes.map(({ effect, removes }) => [effect, removes]);
  expect(await removals({ enum: ['a', 'b'] }, { enum: ['a'] })).toEqual([['breaking', true]]);
  const properties = { removed: { type: 'boolean' } };
  expect(await removals({ properties }, { properties, required: ['removed'] })).toEqual([['breaking', undefined]]);
});
