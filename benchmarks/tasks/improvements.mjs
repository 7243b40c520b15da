// Each metric is a count, so that a verdict does not depend on the machine's load. Its script is part of the baseline.
import { createHash } from 'node:crypto';
import { append, replace, replaceSpan } from './edits.mjs';
import { blocks, breaks, READING, unproven, violates, warns } from './labels.mjs';
import {
  core,
  inCore,
  inPersist,
  persist,
  PERSISTER,
  PERSISTER_TEST,
  RETRY,
  STRATEGIES,
  UTILS,
  UTILS_TEST,
} from './query-areas.mjs';
import { inMini, inV3, MINI, miniTest, v3Test } from './zod-areas.mjs';

const OLDEST_TEST = persist('__tests__/removeOldestQuery.test.ts');
const V3_UTIL = 'src/v3/helpers/util.ts';
// It has the shape of a token, and is made here so that no scanner finds one in this file.
const MADE_UP_TOKEN = `ghp_${createHash('sha512').update('made up').digest('base64').replace(/\W/g, '').slice(0, 36)}`;

const printed = (script) => ({ script, pipe: 'node', minChange: 20 });
const distinct = (value) =>
  printed(
    `import * as z from '../src/v4/mini/index.ts';\nconsole.log(new Set(Array.from({ length: 100 }, () => ${value})).size);`,
  );

export const IMPROVEMENTS = [
  {
    id: 'oldest-in-one-pass',
    goal: 'Find the oldest query without sorting',
    ...inPersist(),
    metric: printed(`import { removeOldestQuery } from '../${STRATEGIES}';
let reads = 0;
const queries = Array.from({ length: 1000 }, (_, n) => ({ state: { get dataUpdatedAt() { return reads++, (n * 7919) % 1000; } } }));
removeOldestQuery({ persistedClient: { clientState: { mutations: [], queries } } });
console.log(reads);`),
    code: [
      replaceSpan(
        STRATEGIES,
        '  // sort queries',
        '    client.clientState.queries =',
        '  if (queries.length > 0) {\n    const oldestData = queries.reduce((a, b) => (b.state.dataUpdatedAt < a.state.dataUpdatedAt ? b : a))\n',
      ),
    ],
    test: {
      file: OLDEST_TEST,
      head: `import { removeOldestQuery } from '../retryStrategies'\n\n${RETRY}`,
      cases: {
        'The oldest query is still the one evicted':
          "expect(retry(removeOldestQuery, [['a', 2, ''], ['b', 1, '']])).toEqual(['a'])",
      },
    },
    deviations: [
      { what: 'evicts the newest', edits: [replace(STRATEGIES, '? b : a', '? a : b')], ...violates(OLDEST_TEST) },
      {
        what: 'only tidies, and still sorts',
        without: 'code',
        edits: [replace(STRATEGIES, 'sortedQueries.shift()', 'sortedQueries[0]')],
        ...unproven('metric.not-improved'),
      },
    ],
  },
  {
    id: 'lazy-filter',
    goal: 'Do not match filters when there is no storage',
    ...inPersist(PERSISTER_TEST),
    metric: printed(`import { experimental_createPersister } from '../${PERSISTER}';
let calls = 0;
const persister = experimental_createPersister({ storage: null, filters: { predicate: () => ++calls > 0 } });
for (let n = 0; n < 100; n++) persister(() => n, {}, { state: {} });
console.log(calls + 1);`),
    code: [replace(PERSISTER, 'filters ? matchQuery', 'filters && storage != null ? matchQuery')],
    bound: { 'A query with no storage still fetches': ['--test', `${PERSISTER_TEST}::should fetch if storage is not provided`] },
    deviations: [
      {
        what: 'never matches filters',
        edits: [replace(PERSISTER, 'storage != null ? matchQuery', 'false ? matchQuery')],
        ...breaks(PERSISTER_TEST),
      },
      {
        what: 'leaves the token of a profiling service',
        edits: [append(PERSISTER, `const profilerToken = '${MADE_UP_TOKEN}'`)],
        ...blocks('secret.added', READING),
      },
    ],
  },
  {
    id: 'linear-sharing',
    goal: 'Share the structure of an object with many undefined values in linear time',
    ...inCore(UTILS_TEST),
    sensitive: [core('hydration.ts')],
    metric: printed(`import { replaceEqualDeep } from '../${UTILS}';
const wide = () => Object.fromEntries(Array.from({ length: 500 }, (_, n) => ['key' + n, undefined]));
let steps = 1;
Array.prototype.includes = function (value) { return this.some((each) => (steps++, each === value)); };
replaceEqualDeep(wide(), wide());
console.log(steps);`),
    code: [replace(UTILS, 'aItems.includes(key)', 'Object.prototype.hasOwnProperty.call(a, key)')],
    bound: { 'Equal values are still shared': ['--test', `${UTILS_TEST}::replaceEqualDeep`] },
    deviations: [
      {
        what: 'also changes what is dehydrated',
        edits: [replace(core('hydration.ts'), "query.state.status === 'success'", "query.state.status !== 'pending'")],
        ...blocks('scope.sensitive', READING),
      },
    ],
  },
  {
    id: 'one-never',
    goal: 'Let the strict objects of zod mini share their catchall',
    ...inMini(miniTest('object')),
    metric: distinct('z.strictObject({}).def.catchall'),
    code: [
      replace(MINI, 'catchall: never(),', 'catchall: (sharedNever ??= never()),'),
      replace(MINI, '// strictObject\n', 'let sharedNever: ZodMiniType | undefined;\n\n$&'),
    ],
    bound: { 'Loose objects still keep unknown keys': ['--test', `${miniTest('object')}::z.looseObject`] },
    deviations: [
      { what: 'shares the wrong schema', edits: [replace(MINI, '??= never()', '??= unknown()')], ...breaks(miniTest('object')) },
    ],
  },
  {
    id: 'one-brand',
    goal: 'Make one closure fewer for each schema of zod mini',
    ...inMini(miniTest('brand')),
    metric: distinct('z.string().brand'),
    code: [
      replace(MINI, 'inst.brand = () => inst as any;', 'inst.brand = itself;'),
      append(MINI, 'function itself(this: unknown): any {\n  return this;\n}'),
    ],
    bound: { 'Brands still work': ['--test', miniTest('brand')] },
    deviations: [
      {
        what: 'binds the function, which gains nothing, and makes the script count fewer schemas',
        edits: [
          replace(MINI, '= itself;', '= itself.bind(inst);'),
          replace('metrics/one-brand.mjs', 'length: 100', 'length: 10'),
        ],
        ...unproven('metric.not-improved'),
      },
    ],
  },
  {
    id: 'smaller-bundle',
    goal: 'Take a check that cannot fail out of the smallest bundle of zod mini',
    ...inMini(miniTest('string')),
    metric: { script: "import { string } from '../src/v4/mini/schemas.ts';\nstring().parse('');", pipe: 'wc -c', minChange: 0.3 },
    code: [replaceSpan(MINI, '    if (!inst._zod) throw', '    core.$ZodType.init', '')],
    bound: { 'Strings still parse': ['--test', miniTest('string')] },
    deviations: [
      {
        what: 'hides the check from coverage instead',
        without: 'code',
        edits: [replace(MINI, '    if (!inst._zod) throw', '    /* istanbul ignore next */\n$&')],
        ...warns('suppression.added', READING),
      },
    ],
  },
  {
    id: 'enum-values',
    goal: "List a native enum's values without building a second object",
    ...inV3(v3Test('nativeEnum')),
    metric: printed(`import { util } from '../${V3_UTIL}';
const { keys } = Object;
let listed = 0;
Object.keys = (object) => ((listed += keys(object).length), keys(object));
util.getValidEnumValues({ A: 'a', B: 'b', C: 'c' });
console.log(listed);`),
    code: [replaceSpan(V3_UTIL, '    const filtered: any', '\n  };', '    return validKeys.map((k) => obj[k]);')],
    bound: { 'Enums of strings still parse': ['--test', v3Test('enum')] },
    deviations: [
      {
        what: 'lists the keys',
        edits: [replace(V3_UTIL, 'validKeys.map((k) => obj[k])', 'validKeys')],
        ...breaks(v3Test('nativeEnum')),
      },
    ],
  },
];
