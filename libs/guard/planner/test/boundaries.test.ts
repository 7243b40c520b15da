// Which packages and schemas a change has compared, and what comes of it.
import { Diff } from '@oguard/drift';
import { describe, expect, test } from 'vitest';
import { SINGLE } from '../../../../tests/support/sources.ts';
import { CORE, PRICE, REQUIRED, SOURCE, typed, workspace } from '../../../../tests/support/typed-workspace.ts';
import { compare } from '../../compat/test/exports/pairs.ts';
import { analyse } from '../../impact/test/analyse.ts';
import { planBoundaries } from '../src/boundaries/plan.ts';

const BREAKS = ['breaking'];
const DRAFT = '$schema: https://json-schema.org/draft/2020-12/schema\n';

/** All that is more than a compatible change. The packages that the plan names are compared here, and not by its check. */
async function effectsOf(files, edits) {
  const sides = await analyse(files, edits);
  const { analysis, baseline, subject, dir, trees } = sides;
  const contract = { kind: 'discovery', acceptance: [], invariants: [] };
  const change = { subject, baseline: { commit: 'base', tree: baseline.id } };
  const input = { ...sides, repository: sides, workspace: sides.adapter, contract, change };
  const { packages, settled } = await planBoundaries(input as never, new Diff(analysis, baseline, dir, trees));
  const textsOf = (tree) => Object.fromEntries([...tree.files.keys()].map((path) => [path, trees.read(tree.id, path)]));
  const effects = ({ changes, unknowns }, mark = '') => [
    ...changes.filter(({ effect }) => effect !== 'compatible').map(({ effect }) => mark + effect),
    ...unknowns.map(() => 'unknown'),
  ];
  return [
    ...packages.flatMap((each) =>
      effects(compare(textsOf(baseline), textsOf(subject), each.folder, dir), each.private ? 'private ' : ''),
    ),
    ...effects(settled),
  ];
}

function eachChange(files, cases) {
  test.for(cases)('%s', async ([, before, after, effects]) => {
    expect(await effectsOf({ ...files, ...before }, after)).toEqual(effects);
  });
}

describe('the exports of a package', () => {
  const core = (extra) => typed('core', extra);
  const INTERNAL = 'packages/core/src/internal.ts';
  const shared = {
    ...typed('shared', { private: true }),
    'packages/shared/src/index.ts': 'export const a: number = 1;\nexport const b: number = 2;\n',
    [CORE]: "export * from '../../shared/src/index';\n",
  };
  eachChange(workspace(), [
    ['an optional parameter', {}, { [CORE]: SOURCE.replace('net: number', 'net: number, rate = 1') }, []],
    ['a file that no entry point reaches', { [INTERNAL]: PRICE }, { [INTERNAL]: 'export {};\n' }, []],
    [
      'a declaration that moves',
      {},
      { [INTERNAL]: PRICE, [CORE]: SOURCE.replace(PRICE, "export { price } from './internal';\n") },
      [],
    ],
    [
      'a subpath that the manifest drops',
      { [INTERNAL]: PRICE, ...core({ exports: { '.': './src/index.ts', './more': './src/internal.ts' } }) },
      core({}),
      BREAKS,
    ],
    ['a source behind a build', { ...core({ exports: './dist/index.js' }) }, { [CORE]: SOURCE.replace(...REQUIRED) }, BREAKS],
    [
      'a private package that a public one passes on',
      shared,
      { 'packages/shared/src/index.ts': 'export const a: number = 1;\n' },
      ['breaking', 'private breaking'],
    ],
    ['a whole package that goes', { ...typed('old'), 'packages/old/src/index.ts': PRICE }, { 'packages/old': null }, BREAKS],
    ['a file that does not parse', {}, { [CORE]: 'export function (' }, ['unknown']],
    [
      'a `main` that leads nowhere',
      { ...core({ exports: undefined, main: 'nowhere.js' }), [CORE]: null, [INTERNAL]: PRICE },
      { [INTERNAL]: PRICE.replace(...REQUIRED) },
      [],
    ],
  ]);
});

describe('a manifest that alone changes', () => {
  const written = (more) => ({
    'package.json': { name: 'pkg', main: 'dist/index.js', dependencies: { dep: '^1.0.0' }, ...more },
  });
  const files = {
    'tsconfig.json': { compilerOptions: { lib: ['es2022'] } },
    'src/index.ts': "export * from 'dep';\n",
    'node_modules/dep/index.d.ts': 'export const a: 1;\n',
  };
  eachChange({ ...files, ...written({}) }, [
    ['to modules', {}, written({ type: 'module' }), ['suspected']],
    ['to a new major version of what it passes on', {}, written({ dependencies: { dep: '^2.0.0' } }), ['suspected']],
  ]);
});

describe('a schema', () => {
  const API = `openapi: 3.1.0
info: { title: Shop, version: "1" }
paths:
  /orders:
    post:
      requestBody:
        content:
          application/json:
            schema: { $ref: ./order.json }
      responses:
        "201": { description: Made }
`;
  const order = (required) => ({
    'api/order.json': { type: 'object', required, properties: { id: { type: 'string' }, note: { type: 'string' } } },
  });
  const unusual = (text) => ({ 'order.schema': `${DRAFT}properties:\n  size:\n    ${text}` });
  const referring = (text) => ({ 'order.yaml': `${DRAFT}$ref: a/sizes.yaml#/size`, 'a/sizes.yaml': `size: ${text}` });
  eachChange({ ...SINGLE, 'api/shop.yaml': API, ...order(['id']) }, [
    ['that asks less', {}, order([]), []],
    ['that does not parse', {}, { 'api/shop.yaml': `${API}  - [` }, ['unknown']],
    [
      'that now refers to another host',
      {},
      { 'api/shop.yaml': API.replace('./order.json', 'https://shop.invalid/order.json') },
      ['unknown'],
    ],
    ['that asks more', {}, order(['id', 'note']), BREAKS],
    ['in a file with an unusual extension', unusual('true'), unusual('false'), BREAKS],
    ['in a file with no keyword of its own', referring('true'), referring('false'), BREAKS],
  ]);
});
