// Lowest first. A library imports only from those before it, through their `src/index.ts`.
const GROUPS = {
  base: ['model', 'util', 'os', 'git', 'masking', 'shell', 'store', 'nx'],
  languages: ['common', 'python', 'rust', 'java', 'registry', 'javascript', 'plugins'],
  guard: [
    'contract',
    'conversation',
    'promises',
    'impact',
    'drift',
    'compat',
    'planner',
    'runner',
    'proof',
    'verdict',
    'report',
    'engine',
  ],
  agents: ['hosts', 'gate', 'hooks'],
  ui: ['page', 'views', 'mcp', 'cli'],
};
const LIBRARIES = Object.entries(GROUPS).flatMap(([group, names]) => names.map((name) => `libs/${group}/${name}`));

const anyOf = (libraries) => `^(${libraries.join('|')})/`;

module.exports = {
  forbidden: [
    ...LIBRARIES.map((library, place) => ({
      name: `order-of-${library.split('/').at(-1)}`,
      severity: 'error',
      from: { path: anyOf([library]) },
      to: { path: anyOf([...LIBRARIES.slice(place + 1), 'executors']) },
    })),
    { name: 'in-a-group', severity: 'error', from: { path: '^libs/', pathNot: anyOf(LIBRARIES) }, to: {} },
    {
      name: 'one-entry-point',
      severity: 'error',
      from: { path: '^(libs/[^/]+/[^/]+|executors/[^/]+)/' },
      to: { path: '^(libs|executors)/', pathNot: ['^$1/', '^libs/[^/]+/[^/]+/src/index\\.ts$'] },
    },
    {
      name: 'pure-libraries',
      comment: 'These touch no disk, git or process.',
      severity: 'error',
      from: { path: anyOf(['libs/base/model', 'libs/base/util', 'libs/guard/proof', 'libs/guard/verdict']) },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' },
    },
    {
      name: 'nx-only-in-children',
      comment: 'Nx is loaded by path, in libs/base/nx/src/load.ts alone.',
      severity: 'error',
      from: {},
      to: { path: 'node_modules/(nx|@nx)/', dependencyTypesNot: ['type-only'] },
    },
    { name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^libs/[^/]+/[^/]+/test/' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default', 'types'] },
  },
};
