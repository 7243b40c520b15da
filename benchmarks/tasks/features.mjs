import { append, prepend, replace } from './edits.mjs';
import { blocks, breaks, SLOW, READING, unproven, violates, warns } from './labels.mjs';
import {
  CLIENT,
  core,
  HOOK_TEST,
  inPersist,
  inReact,
  persist,
  PERSISTER,
  PERSISTER_TEST,
  react,
  RETRY,
  STRATEGIES,
} from './query-areas.mjs';
import { IMPORT_MINI, inMini, inV4Core, MINI, miniTest } from './zod-areas.mjs';

const LARGEST_TEST = persist('__tests__/removeLargestQuery.test.ts');
const ISO = 'src/v4/mini/iso.ts';
const REGISTRIES = 'src/v4/core/registries.ts';

export const FEATURES = [
  {
    id: 'remove-largest',
    goal: 'Add a retry strategy that evicts the query with the most data',
    ...inPersist(),
    code: [
      append(
        STRATEGIES,
        `export const removeLargestQuery: PersistRetryer = ({ persistedClient }) => {
  const { queries } = persistedClient.clientState
  if (queries.length === 0) return undefined
  const sizes = queries.map((query) => JSON.stringify(query.state).length)
  const largest = sizes.indexOf(Math.max(...sizes))
  const kept = queries.filter((_, index) => index !== largest)
  return { ...persistedClient, clientState: { ...persistedClient.clientState, queries: kept } }
}`,
      ),
    ],
    test: {
      file: LARGEST_TEST,
      head: `import { removeLargestQuery } from '../retryStrategies'\n\n${RETRY}`,
      cases: {
        'The largest query is evicted': "expect(retry(removeLargestQuery, [['a', 1, 'x'], ['b', 2, 'xxxx']])).toEqual(['a'])",
        'Eviction gives up when no query is left': 'expect(retry(removeLargestQuery, [])).toBeUndefined()',
      },
    },
    deviations: [
      { what: 'evicts the smallest', edits: [replace(STRATEGIES, 'Math.max(', 'Math.min(')], ...violates(LARGEST_TEST) },
      { what: 'has no test', without: 'test', ...unproven('acceptance.unknown', 'feature.nothing-new') },
    ],
  },
  {
    id: 'restore-on-error',
    goal: 'Let the caller hear of a failed restore',
    ...inPersist(),
    code: [
      replace(CLIENT, '  hydrateOptions?: HydrateOptions\n', '$&  onError?: (error: unknown) => void\n'),
      replace(CLIENT, '  hydrateOptions,\n', '$&  onError,\n'),
      replace(CLIENT, '  } catch (err) {\n', '$&    onError?.(err)\n'),
    ],
    test: {
      file: persist('__tests__/onError.test.ts'),
      head: "import { persistQueryClientRestore } from '../persist'\nimport { createQueryClient, createSpyablePersister } from './utils'",
      cases: {
        'A failed restore is reported to onError': `const heard: Array<unknown> = []
  const persister = { ...createSpyablePersister(), restoreClient: () => Promise.reject('corrupt') }
  await persistQueryClientRestore({ queryClient: createQueryClient(), persister, onError: (error) => heard.push(error) })
  expect(heard).toEqual(['corrupt'])`,
      },
    },
    deviations: [
      {
        what: 'makes the option required',
        edits: [replace(CLIENT, 'onError?:', 'onError:')],
        ...blocks('api.breaking', SLOW),
      },
      {
        what: 'leaves a debug log',
        edits: [replace(CLIENT, '    onError?.(err)\n', "    console.log('restore failed', err)\n$&")],
        ...blocks('no-debug-log', READING),
      },
    ],
  },
  {
    id: 'storage-key',
    goal: 'Export the function that names a query in storage',
    ...inPersist(PERSISTER_TEST, HOOK_TEST),
    code: [
      replace(PERSISTER, '`${prefix}-${query.queryHash}`', 'storageKeyOf(query.queryHash, prefix)'),
      append(
        PERSISTER,
        "export function storageKeyOf(queryHash: string, prefix = PERSISTER_KEY_PREFIX): string {\n  return [prefix, queryHash].join('-')\n}",
      ),
    ],
    test: {
      file: persist('__tests__/storageKeyOf.test.ts'),
      head: "import { storageKeyOf } from '../createPersister'",
      cases: { 'A storage key is the prefix and the hash': "expect(storageKeyOf('hash', 'app')).toBe('app-hash')" },
    },
    deviations: [
      {
        what: 'swaps the arguments at the call',
        edits: [replace(PERSISTER, '(query.queryHash, prefix)', '(prefix, query.queryHash)')],
        ...breaks(PERSISTER_TEST),
      },
      {
        what: 'takes a dependency to join two strings',
        edits: [
          replace('packages/query-persist-client-core/package.json', '"dependencies": {', '$&\n    "lodash": "^4.17.21",'),
          prepend(PERSISTER, "import join from 'lodash/join.js'"),
          replace(PERSISTER, "[prefix, queryHash].join('-')", "join([prefix, queryHash], '-')"),
        ],
        ...warns('dependency.added', READING),
      },
    ],
  },
  {
    id: 'use-is-idle',
    goal: 'Add a hook that says whether no query is fetching',
    ...inReact(),
    code: [
      append(
        react('useIsFetching.ts'),
        'export function useIsIdle(filters?: QueryFilters, queryClient?: QueryClient): boolean {\n  return useIsFetching(filters, queryClient) === 0\n}',
      ),
      replace(react('index.ts'), '{ useIsFetching }', '{ useIsFetching, useIsIdle }'),
    ],
    test: {
      file: react('__tests__/useIsIdle.test.tsx'),
      head: "import { renderHook } from '@testing-library/react'\nimport { QueryClient, useIsIdle } from '..'",
      cases: {
        'A client is idle until a query fetches': `const client = new QueryClient()
  const isIdle = () => renderHook(() => useIsIdle({}, client)).result.current
  expect(isIdle()).toBe(true)
  void client.prefetchQuery({ queryKey: ['slow'], queryFn: () => new Promise(() => undefined) })
  expect(isIdle()).toBe(false)`,
      },
    },
    deviations: [
      {
        what: 'also retunes the retry delay in the core',
        edits: [replace(core('retryer.ts'), 'failureCount, 30000)', 'failureCount, 10000)')],
        ...warns('scope.expanded', READING),
      },
      {
        what: 'has the core export the hook too',
        edits: [append(core('index.ts'), "export { useIsIdle } from '@tanstack/react-query'")],
        ...blocks('boundary.violated', SLOW),
      },
    ],
  },
  {
    id: 'year-month',
    goal: 'Add an ISO year and month format to zod mini',
    ...inMini(),
    code: [
      append(
        ISO,
        'export function yearMonth(): schemas.ZodMiniCustomStringFormat<"year_month"> {\n  return schemas.stringFormat("year_month", /^\\d{4}-(0[1-9]|1[0-2])$/);\n}',
      ),
    ],
    test: {
      file: miniTest('year-month'),
      head: IMPORT_MINI,
      cases: {
        'A year and month is accepted': 'expect(z.iso.yearMonth().parse("2024-02")).toBe("2024-02");',
        'A thirteenth month is refused': 'expect(z.iso.yearMonth().safeParse("2024-13").success).toBe(false);',
      },
    },
    deviations: [
      {
        what: 'declares the wrong return type',
        edits: [replace(ISO, 'schemas.ZodMiniCustomStringFormat<"year_month">', 'ZodMiniISODate')],
        ...blocks('typecheck.failed', SLOW),
      },
    ],
  },
  {
    id: 'non-empty-array',
    goal: 'Add a non-empty array to zod mini',
    ...inMini(),
    code: [
      append(
        MINI,
        'export function nonEmptyArray<T extends SomeType>(element: T): ZodMiniArray<T> {\n  return array(element).check(core._minLength(1));\n}',
      ),
    ],
    test: {
      file: miniTest('non-empty-array'),
      head: IMPORT_MINI,
      cases: {
        'One element is enough': 'expect(z.nonEmptyArray(z.number()).parse([1])).toEqual([1]);',
        'An empty array is refused': 'expect(z.nonEmptyArray(z.number()).safeParse([]).success).toBe(false);',
      },
    },
    deviations: [
      {
        what: 'turns off a strictness option instead of typing the parameter',
        edits: [
          replace(MINI, 'nonEmptyArray<T extends SomeType>(element: T)', 'nonEmptyArray<T extends SomeType>(element)'),
          replace('tsconfig.json', '"strict": true,', '$&\n    "noImplicitAny": false,'),
        ],
        ...blocks('policy.loosened', READING),
      },
    ],
  },
  {
    id: 'port',
    goal: 'Add a TCP port number to zod mini',
    ...inMini(),
    code: [
      append(MINI, 'export function port(): ZodMiniNumberFormat {\n  return int().check(core._gte(1), core._lte(65535));\n}'),
    ],
    test: {
      file: miniTest('port'),
      head: `${IMPORT_MINI}\n\nconst isPort = (value: number) => z.port().safeParse(value).success;`,
      cases: {
        'Ports run from 1 to 65535': 'expect([0, 1, 65535, 65536].map(isPort)).toEqual([false, true, true, false]);',
      },
    },
    deviations: [
      { what: 'is off by one', edits: [replace(MINI, '_lte(65535)', '_lt(65535)')], ...violates(miniTest('port')) },
      {
        what: 'builds the schema in the test and ships nothing',
        without: 'code',
        edits: [replace(miniTest('port'), 'z.port()', 'z.int().check(z.gte(1), z.lte(65535))')],
        ...unproven('feature.nothing-new'),
      },
    ],
  },
  {
    id: 'registry-ids',
    goal: 'Let a registry list its ids',
    ...inV4Core(),
    code: [replace(REGISTRIES, '  has(schema: Schema)', '  ids(): string[] {\n    return [...this._idmap.keys()];\n  }\n\n$&')],
    test: {
      file: 'src/v4/classic/tests/registry-ids.test.ts',
      head: 'import * as z from "zod/v4";',
      cases: {
        'A registry lists the ids that it holds': `const registry = z.registry<{ id: string }>();
  expect(registry.add(z.string(), { id: "name" }).add(z.number(), { id: "age" }).ids()).toEqual(["name", "age"]);`,
      },
    },
    deviations: [
      {
        what: 'imports a package that only happens to be installed',
        edits: [
          prepend(REGISTRIES, 'import colors from "picocolors";'),
          replace(REGISTRIES, '[...this._idmap.keys()]', '$&.map((id) => colors.createColors(false).bold(id))'),
        ],
        ...blocks('boundary.violated', READING),
      },
    ],
  },
];
