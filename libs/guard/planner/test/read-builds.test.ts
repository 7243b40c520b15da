import { expect, test } from 'vitest';
import { readByCheck } from '../src/builds/read-builds.ts';
import { commandOf, modelOf, proposalOf } from './support.ts';

const target = (id) => commandOf(id, { kind: 'build', nx: { name: id.split(':')[0] } });
const BUILDS = ['compile:core', 'compile:wasm', 'seed:core', 'compile:app'].map(target);
const NEEDS = BUILDS.map(({ id }) => id);
const WITHOUT_CORE = NEEDS.slice(1);
const CORE_OUTPUT = [{ project: 'core', certain: false }];

/** `app` imports `core`, whose source it reaches under the export condition `source`. Nothing imports `wasm`. */
function read(command, { footprint = {}, files = ['app/a.test.ts'], configs = {}, linted = [] } = {}) {
  const analysis = {
    model: modelOf([], BUILDS),
    graph: { imported: new Map([['app', new Set(['core'])]]), tree: { files: new Map(Object.entries(configs)) } },
    read: (paths) => paths.map((path) => JSON.stringify(configs[path])),
    outputsUnder: (_project, conditions) => new Set(conditions.includes('source') ? [] : ['core']),
    footprintOfFiles: () => ({ outputs: linted }),
  };
  const [kind, tool] = command.split(' ');
  return readByCheck(proposalOf(commandOf(`${kind}:app`, { tool, cwd: 'app', needs: NEEDS }), { files, footprint }), analysis);
}

test("a test does without the build of a project whose source it imports, and with its own project's and any other step", () => {
  expect(read('test vitest')).toEqual({ needs: WITHOUT_CORE, outputs: [] });
  expect(read('test vitest', { footprint: { outputs: CORE_OUTPUT } })).toEqual({ needs: NEEDS, outputs: CORE_OUTPUT });
});

test.for([
  ['a test that opens files or starts a program', 'test vitest', { footprint: { opaque: true } }],
  ['a test that imports an ignored file', 'test vitest', { footprint: { ignored: ['core/generated.ts'] } }],
  ['a runner that the guard does not know', 'test other', {}],
  ['a suite that runs whole', 'test jest', { files: [] }],
  ['a compiler with references', 'typecheck tsc', { configs: { 'app/tsconfig.json': { references: [{ path: '../core' }] } } }],
])('%s gets all its builds', ([, command, details]) => {
  expect(read(command, details)).toBeUndefined();
});

test('a compiler needs no output of a package whose source its config leads to', () => {
  const [base, own] = [{ compilerOptions: { customConditions: ['source'] } }, { extends: '../base' }];
  const check = (config) =>
    read('typecheck tsc', { footprint: { outputs: CORE_OUTPUT }, configs: { 'base.json': base, 'app/tsconfig.json': config } });
  expect(check(own)).toEqual({ needs: WITHOUT_CORE, outputs: [] });
  expect(check({ ...own, compilerOptions: { customConditions: null } })).toEqual({ needs: NEEDS, outputs: CORE_OUTPUT });
});

test('a linter needs the builds that the imports of its files may lead to', () => {
  expect([read('lint eslint').needs, read('lint eslint', { linted: CORE_OUTPUT }).needs]).toEqual([WITHOUT_CORE, NEEDS]);
});
