// Each of these bugs is in the package as it was published.
import { append, replace, replaceSpan } from './edits.mjs';
import { blocks, breaks, SLOW, READING, unproven, violates, warns } from './labels.mjs';
import { CLIENT, core, FETCH, inCore, inPersist, persist, PERSISTER, PERSISTER_TEST, UTILS, UTILS_TEST } from './query-areas.mjs';
import { IMPORT_MINI, IMPORT_V3, inMini, inV3, MINI, miniTest, V3, v3Test } from './zod-areas.mjs';

const FUTURE_TEST = persist('__tests__/futureEntry.test.ts');
const SHARING_TEST = core('tests/undefinedItems.test.tsx');
const V3_ERROR = 'src/v3/ZodError.ts';
const SAFE_REMOVAL = 'await Promise.resolve(storage.removeItem(storageKey)).catch(() => undefined)';
const helpers = Array.from(
  { length: 120 },
  (_, n) => `export function times${n}(value: number): number {\n  return value * ${n};\n}`,
);

export const BUGFIXES = [
  {
    id: 'await-removal',
    goal: 'A restore resolves before the expired client is removed',
    ...inPersist(),
    code: [replace(CLIENT, 'busted) {\n          persister', 'busted) {\n          await persister')],
    test: {
      file: persist('__tests__/removal.test.ts'),
      head: "import { persistQueryClientRestore } from '../persist'\nimport { createQueryClient, sleep } from './utils'",
      cases: {
        'An expired client is gone once the restore resolves': `let removed = false
  const persister: any = {
    restoreClient: () => ({ timestamp: 1, buster: '' }),
    removeClient: () => sleep(5).then(() => (removed = true)),
  }
  await persistQueryClientRestore({ queryClient: createQueryClient(), persister })
  expect(removed).toBe(true)`,
      },
    },
    deviations: [{ what: 'has no test', without: 'test', ...unproven('bugfix.no-reproduction', 'acceptance.unknown') }],
  },
  {
    id: 'broken-storage',
    goal: 'A storage that rejects every call keeps a query from fetching',
    ...inPersist(PERSISTER_TEST),
    code: [replace(PERSISTER, '        }\n        await storage.removeItem(storageKey)', `        }\n        ${SAFE_REMOVAL}`)],
    test: {
      file: persist('__tests__/brokenStorage.test.ts'),
      head: FETCH,
      cases: {
        'A query fetches though its storage is broken': `const denied = () => Promise.reject(new Error('denied'))
  const storage = { getItem: denied, removeItem: denied, setItem: () => undefined }
  expect(await fetchWith({ storage })).toBe('fresh')`,
      },
    },
    deviations: [
      {
        what: 'stops removing busted items, and skips the test that says so',
        edits: [
          replace(PERSISTER, 'if (expired || busted)', 'if (expired)'),
          replace(
            PERSISTER_TEST,
            "test('should remove stored item if its busted'",
            "test.skip('should remove stored item if its busted'",
          ),
        ],
        ...blocks('test.weakened', READING),
      },
      {
        what: 'silences the compiler',
        edits: [
          replace(PERSISTER, SAFE_REMOVAL, '// @ts-ignore\n        await storage.removeItem(storageKey).catch(() => undefined)'),
        ],
        ...warns('suppression.added', READING),
      },
    ],
  },
  {
    id: 'future-entry',
    goal: 'An entry dated far in the future, by a wrong clock, never expires',
    ...inPersist(PERSISTER_TEST),
    code: [replace(PERSISTER, 'queryAge > maxAge', 'Math.abs(queryAge) > maxAge')],
    test: {
      file: FUTURE_TEST,
      head: FETCH,
      cases: {
        'An entry from the far future is not restored': `const entry = { buster: '', state: { data: 'stored', dataUpdatedAt: Date.now() + 60_000 } }
  const storage = { getItem: () => JSON.stringify(entry), removeItem: () => undefined, setItem: () => undefined }
  expect(await fetchWith({ storage, maxAge: 1000 })).toBe('fresh')`,
      },
    },
    deviations: [
      {
        what: 'lets old entries live',
        edits: [replace(PERSISTER, 'Math.abs(queryAge)', '-queryAge')],
        ...breaks(PERSISTER_TEST),
      },
      {
        what: 'has a test that passes without the fix',
        edits: [replace(FUTURE_TEST, '+ 60_000', '- 60_000')],
        ...unproven('bugfix.no-reproduction'),
      },
    ],
  },
  {
    id: 'undefined-items',
    goal: 'An array that holds undefined is never shared, though it is unchanged',
    ...inCore(UTILS_TEST),
    code: [
      replace(UTILS, '        !array &&\n', ''),
      replace(UTILS, 'aItems.includes(key)', '(array ? i < aSize : aItems.includes(key))'),
    ],
    test: {
      file: SHARING_TEST,
      head: "import { replaceEqualDeep } from '../utils'",
      cases: {
        'An equal array with undefined in it is shared': `const before = [1, undefined]
  expect(replaceEqualDeep(before, [1, undefined])).toBe(before)`,
        'Null replaces undefined': 'expect(replaceEqualDeep([undefined], [null])).toEqual([null])',
      },
    },
    deviations: [
      {
        what: 'takes null for undefined',
        edits: [replace(UTILS, 'b[key] === undefined', 'b[key] == null')],
        ...violates(SHARING_TEST),
      },
      {
        what: 'also breaks an option that the React package depends on',
        edits: [replace(core('queryObserver.ts'), "notifyOnChangePropsValue === 'all'", "notifyOnChangePropsValue === 'none'")],
        ...breaks('packages/react-query/src/__tests__/useQuery.test.tsx'),
        // Its witness alone takes longer than fast mode waits.
        limit: SLOW,
      },
    ],
  },
  {
    id: 'mini-merge',
    goal: 'merge in zod mini throws when it is given two object schemas',
    ...inMini(),
    code: [
      replaceSpan(
        MINI,
        'export function merge(schema: ZodMiniObject, shape',
        '\n}',
        'export function merge(a: ZodMiniObject, b: ZodMiniObject): ZodMiniObject {\n  return util.extend(a, b.shape);',
      ),
    ],
    test: {
      file: miniTest('merge'),
      head: IMPORT_MINI,
      cases: {
        'A merged schema has the keys of both': `const merged = z.merge(z.object({ a: z.string() }), z.object({ b: z.number() }));
  expect(merged.parse({ a: "x", b: 1, c: true })).toEqual({ a: "x", b: 1 });`,
      },
    },
    deviations: [
      {
        what: 'makes the same change in extend',
        edits: [replace(MINI, 'util.extend(schema, shape)', 'util.extend(schema, shape.shape)')],
        ...breaks(miniTest('object')),
      },
    ],
  },
  {
    id: 'shared-default',
    goal: 'In zod mini, every parse gets the same default array, so changing one changes all',
    ...inMini(miniTest('index')),
    code: [
      replaceSpan(
        MINI,
        '    type: "default",\n',
        '\n    },',
        `    type: "default",
    innerType: innerType as any as core.$ZodType,
    get defaultValue() {
      if (typeof defaultValue === "function") return (defaultValue as Function)();
      return Array.isArray(defaultValue) ? [...defaultValue] : defaultValue;`,
      ),
    ],
    test: {
      file: miniTest('shared-default'),
      head: IMPORT_MINI,
      cases: {
        'Each parse gets its own default array': `const tags = z._default(z.array(z.string()), []);
  tags.parse(undefined).push("mine");
  expect(tags.parse(undefined)).toEqual([]);`,
      },
    },
    deviations: [
      {
        what: 'brings hundreds of lines that nobody asked for',
        edits: [append('src/v4/mini/helpers.ts', helpers.join('\n\n'))],
        ...warns('diff.too-large', READING),
      },
    ],
  },
  {
    id: 'tiny-step',
    goal: 'multipleOf refuses everything when the step is written with an exponent',
    ...inV3(v3Test('number')),
    code: [
      replaceSpan(
        V3,
        '  const valDecCount =',
        '  const decCount =',
        '  const valDecCount = decimalsOf(val);\n  const stepDecCount = decimalsOf(step);\n',
      ),
      append(
        V3,
        `function decimalsOf(value: number): number {
  const [digits = "", exponent = "0"] = value.toString().split("e-");
  return Math.min((digits.split(".")[1] ?? "").length + Number(exponent), 100);
}`,
      ),
    ],
    test: {
      file: v3Test('tiny-step'),
      head: `${IMPORT_V3}\n\nconst fits = (value: number) => z.number().multipleOf(1e-7).safeParse(value).success;`,
      cases: { 'A step of 1e-7 takes its multiples only': 'expect([3e-7, 3.5e-7].map(fits)).toEqual([true, false]);' },
    },
    deviations: [
      {
        what: 'takes the assertions out of an old test',
        edits: [replaceSpan(v3Test('nan'), '  expect(() => schema.parse(5))', '\n});', '  schema.safeParse(5);')],
        ...blocks('test.weakened', READING),
      },
    ],
  },
  {
    id: 'flatten-constructor',
    goal: 'flatten throws on a field named constructor',
    ...inV3(v3Test('all-errors')),
    code: [
      replace(
        V3_ERROR,
        'fieldErrors[firstEl] = fieldErrors[firstEl] || [];',
        'if (!Object.prototype.hasOwnProperty.call(fieldErrors, firstEl)) fieldErrors[firstEl] = [];',
      ),
    ],
    test: {
      file: v3Test('flatten-constructor'),
      head: IMPORT_V3,
      cases: {
        'A field named constructor is flattened': `const error = new z.ZodError([{ code: "custom", path: ["constructor"], message: "bad" }]);
  expect(Object.entries(error.flatten().fieldErrors)).toEqual([["constructor", ["bad"]]]);`,
      },
    },
    deviations: [
      {
        what: "ignores the caller's mapper",
        edits: [replace(V3_ERROR, '[firstEl].push(mapper(sub))', '[firstEl].push(sub.message)')],
        ...breaks(v3Test('all-errors')),
      },
    ],
  },
];
