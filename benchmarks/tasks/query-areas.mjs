// The files of TanStack Query that the tasks touch, and the radius of a change in each package.
const CORE = 'packages/query-core/src';
const PERSIST = 'packages/query-persist-client-core/src';
const REACT = 'packages/react-query/src';

export const core = (file) => `${CORE}/${file}`;
export const persist = (file) => `${PERSIST}/${file}`;
export const react = (file) => `${REACT}/${file}`;

export const CLIENT = persist('persist.ts');
export const CLIENT_TEST = persist('__tests__/persist.test.ts');
export const PERSISTER = persist('createPersister.ts');
export const PERSISTER_TEST = persist('__tests__/createPersister.test.ts');
export const STRATEGIES = persist('retryStrategies.ts');
export const UTILS = core('utils.ts');
export const UTILS_TEST = core('tests/utils.test.tsx');
export const HOOK_TEST = react('__tests__/fine-grained-persister.test.tsx');

const area =
  (folder, projects, within) =>
  (...reaches) => ({
    repository: 'query',
    scope: [`${folder}/**`],
    radius: { projects: projects.map((name) => `@tanstack/${name}`), reaches, within },
  });

/** Each takes the old test files that execute the changed code. Only one of react-query's imports the persister's package. */
export const inCore = area(CORE, ['query-core', 'query-persist-client-core', 'react-query'], ['packages/']);
export const inPersist = area(PERSIST, ['query-persist-client-core', 'react-query'], [PERSIST, HOOK_TEST]);
export const inReact = area(REACT, ['react-query'], [REACT]);

/** Test code for a persisted client with a query for each `[hash, dataUpdatedAt, data]`. */
export const RETRY = `const retry = (strategy: any, rows: Array<[string, number, string]>) =>
  strategy({
    persistedClient: {
      clientState: {
        mutations: [],
        queries: rows.map(([queryHash, dataUpdatedAt, data]) => ({ queryHash, state: { dataUpdatedAt, data } })),
      },
    },
  })?.clientState.queries.map((query: any) => query.queryHash)`;

/** Test code that fetches one query through a persister. */
export const FETCH = `import { QueryClient } from '@tanstack/query-core'
import { experimental_createPersister } from '../createPersister'

const fetchWith = (options: any) =>
  new QueryClient().fetchQuery({
    queryKey: ['key'],
    queryFn: () => 'fresh',
    persister: experimental_createPersister(options) as any,
  })`;
