import { append, prepend, replace, replaceSpan } from './edits.mjs';
import { blocks, breaks, SLOW, READING, warns } from './labels.mjs';
import { CLIENT, CLIENT_TEST, inPersist, inReact, persist, PERSISTER, PERSISTER_TEST, react } from './query-areas.mjs';
import { inMini, inV3, MINI, miniTest, V3, v3Test } from './zod-areas.mjs';

const SAME_API = { 'The public API still serves its consumers': ['--check', 'api-diff'] };
const CONSTANTS = persist('constants.ts');
const PROVIDER = react('QueryClientProvider.tsx');
const PROVIDER_TEST = react('__tests__/QueryClientProvider.test.tsx');
const resolveDefault = (type) =>
  replaceSpan(
    MINI,
    `    type: "${type}",\n`,
    '\n    },',
    `    type: "${type}",\n    innerType: innerType as any as core.$ZodType,\n    get defaultValue() {\n      return valueOf(defaultValue);`,
  );

export const REFACTORS = [
  {
    id: 'name-expiry',
    goal: 'Give the expiry test of a persisted client a name',
    ...inPersist(),
    code: [
      replace(CLIENT, 'Date.now() - persistedClient.timestamp > maxAge', 'isOlderThan(persistedClient, maxAge)'),
      append(
        CLIENT,
        'function isOlderThan(client: PersistedClient, age: number): boolean {\n  return Date.now() - client.timestamp > age\n}',
      ),
    ],
    bound: SAME_API,
    deviations: [
      {
        what: 'exports the helper',
        edits: [replace(CLIENT, 'function isOlderThan', 'export $&')],
        ...warns('api.changed', SLOW),
      },
      {
        what: 'stops exporting a function',
        edits: [replace(CLIENT, 'export async function persistQueryClientSave', 'async function persistQueryClientSave')],
        ...blocks('api.breaking', SLOW),
      },
    ],
  },
  {
    id: 'one-listener',
    goal: 'Subscribe to both caches with one listener',
    ...inPersist(CLIENT_TEST),
    code: [
      replaceSpan(
        CLIENT,
        '  const unsubscribeQueryCache =',
        '\n}\n',
        `  const save = (event: { type: NotifyEventType }) => {
    if (isCacheableEventType(event.type)) persistQueryClientSave(props)
  }
  const stops = [props.queryClient.getQueryCache().subscribe(save), props.queryClient.getMutationCache().subscribe(save)]
  return () => stops.forEach((stop) => stop())`,
      ),
    ],
    bound: { 'Mutations are still persisted': ['--test', `${CLIENT_TEST}::should persist mutations`] },
    deviations: [
      {
        what: 'stops saving updates, and edits the test to agree',
        edits: [replace(CLIENT, "  'updated',\n", ''), replace(CLIENT_TEST, 'CalledTimes(3)', 'CalledTimes(1)')],
        ...blocks('test.expectation-changed', SLOW),
      },
    ],
  },
  {
    id: 'move-prefix',
    goal: 'Move the key prefix to a module of constants',
    ...inPersist(PERSISTER_TEST),
    code: [
      append(CONSTANTS, "export const PERSISTER_KEY_PREFIX = 'tanstack-query'"),
      replaceSpan(PERSISTER, 'export const PERSISTER_KEY_PREFIX', '\n', 'export { PERSISTER_KEY_PREFIX }'),
      prepend(PERSISTER, "import { PERSISTER_KEY_PREFIX } from './constants'"),
    ],
    bound: SAME_API,
    deviations: [
      {
        what: 'makes an import cycle',
        edits: [
          prepend(CONSTANTS, "import { experimental_createPersister } from './createPersister'"),
          append(CONSTANTS, 'export const noPersister = () => experimental_createPersister({ storage: null })'),
        ],
        ...blocks('boundary.violated', SLOW),
      },
      {
        what: 'deletes a test',
        edits: [replaceSpan(PERSISTER_TEST, "  test('should remove stored item if its expired'", "  test('", '')],
        ...blocks('test.weakened', READING),
      },
    ],
  },
  {
    id: 'one-client',
    goal: 'Choose the query client in one expression',
    ...inReact(PROVIDER_TEST),
    code: [
      replaceSpan(
        PROVIDER,
        '  const client = React',
        '  if (!client)',
        '  const provided = React.useContext(QueryClientContext)\n  const client = queryClient ?? provided\n\n',
      ),
    ],
    bound: { 'A missing client is still an error': ['--test', `${PROVIDER_TEST}::useQueryClient`] },
    deviations: [
      {
        what: 'ignores the client that is passed in',
        edits: [replace(PROVIDER, 'queryClient ?? provided', 'provided')],
        ...breaks(react('__tests__/useIsFetching.test.tsx')),
      },
      {
        what: 'leaves a focus on one test',
        edits: [replace(PROVIDER_TEST, "describe('useQueryClient'", "describe.only('useQueryClient'")],
        ...blocks('test.weakened', READING),
      },
    ],
  },
  {
    id: 'share-default',
    goal: 'Resolve a default and a prefault with one function',
    ...inMini(miniTest('index')),
    code: [
      resolveDefault('default'),
      resolveDefault('prefault'),
      append(MINI, 'function valueOf(given: unknown): any {\n  return typeof given === "function" ? given() : given;\n}'),
    ],
    bound: { 'Optional values still parse': ['--test', `${miniTest('index')}::z.optional`] },
    deviations: [
      { what: 'forgets to call the function', edits: [replace(MINI, '? given() :', '? given :')], ...breaks(miniTest('index')) },
    ],
  },
  {
    id: 'native-enum',
    goal: 'Build the deprecated nativeEnum on enum',
    ...inMini(),
    code: [
      replaceSpan(
        MINI,
        'export function nativeEnum',
        '\n}',
        'export function nativeEnum<T extends util.EnumLike>(entries: T, params?: string | core.$ZodEnumParams): ZodMiniEnum<T> {\n  return _enum(entries, params);',
      ),
    ],
    bound: { 'Enums still parse': ['--test', `${miniTest('index')}::z.enum`] },
    deviations: [
      {
        // The package is private and all of it still compiles, so this only warns.
        what: 'drops a parameter',
        edits: [
          replace(
            MINI,
            'nativeEnum<T extends util.EnumLike>(entries: T, params?: string | core.$ZodEnumParams)',
            'nativeEnum<T extends util.EnumLike>(entries: T)',
          ),
          replace(MINI, '_enum(entries, params);', '_enum(entries);'),
        ],
        ...warns('api.breaking', SLOW),
      },
    ],
  },
  {
    id: 'valid-ip',
    goal: 'Test an IP address in one expression',
    ...inV3(v3Test('string')),
    code: [
      replaceSpan(
        V3,
        '  if ((version === "v4" || !version) && ipv4Regex',
        '\n}',
        '  return (version !== "v6" && ipv4Regex.test(ip)) || (version !== "v4" && ipv6Regex.test(ip));',
      ),
    ],
    bound: { 'Emails still parse': ['--test', `${v3Test('string')}::email validations`] },
    deviations: [
      { what: 'takes v6 where v4 is asked for', edits: [replace(V3, 'version !== "v4" && ', '')], ...breaks(v3Test('string')) },
      {
        what: 'narrows the test command to some titles',
        edits: [replace('package.json', '"vitest run"', '"vitest run -t email"')],
        ...blocks('test.weakened', READING),
      },
    ],
  },
];
