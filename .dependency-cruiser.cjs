// Lowest first. A library may import only from the layers before its own.
const LAYERS = [
  ['libs/model'],
  [
    'libs/planner',
    'libs/verdict',
    'libs/report',
    'libs/formats',
    'libs/stats',
    'libs/page-view',
    'libs/watchers',
    'libs/obligations',
  ],
  ['libs/system'],
  ['libs/store'],
  ['libs/shell', 'libs/page', 'libs/languages', 'libs/documents', 'libs/records'],
  ['libs/nx', 'libs/contract', 'libs/installer', 'libs/adapters', 'libs/plugins', 'executors/run-check'],
  ['libs/workspace', 'libs/runner', 'libs/hosts', 'libs/ledgers', 'libs/sdk'],
  ['libs/impact', 'libs/checks', 'libs/api', 'libs/schema'],
  ['libs/drift'],
  ['libs/engine'],
  ['executors/check'],
  ['libs/hooks'],
  ['libs/cli'],
];

const anyOf = (libraries) => `^(${libraries.join('|')})/`;

module.exports = {
  forbidden: [
    ...LAYERS.map((libraries, layer) => ({
      name: `layer-${layer}`,
      severity: 'error',
      from: { path: anyOf(libraries) },
      to: { path: anyOf(LAYERS.slice(layer).flat()), pathNot: '^$1/' },
    })),
    { name: 'in-a-layer', severity: 'error', from: { path: '^(libs|executors)/', pathNot: anyOf(LAYERS.flat()) }, to: {} },
    {
      name: 'one-entry-point',
      severity: 'error',
      from: { path: '^((?:libs|executors)/[^/]+)/' },
      to: { path: '^(libs|executors)/', pathNot: ['^$1/', '^[^/]+/[^/]+/src/index\\.ts$'] },
    },
    {
      name: 'pure-layers',
      comment: 'These touch no disk, git or process.',
      severity: 'error',
      from: { path: anyOf(LAYERS.slice(0, 2).flat()) },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' },
    },
    {
      name: 'nx-only-in-children',
      comment: 'Nx is loaded by path, in libs/nx/src/load.ts alone.',
      severity: 'error',
      from: {},
      to: { path: 'node_modules/(nx|@nx)/', dependencyTypesNot: ['type-only'] },
    },
    { name: 'no-cycle', severity: 'error', from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^(libs|executors)/[^/]+/test/' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default', 'types'] },
  },
};
