import { describe, expect, test } from 'vitest';
import { manifest, WORKSPACE } from '../../../../tests/support/sources.ts';
import type { Files } from '../../../../tests/support/two-trees.ts';
import { driftOf, eachChange } from './observe.ts';

const BREACH = ['boundary'];
const APP = { name: 'app', private: true, type: 'module' };
const FILES = {
  'package.json': APP,
  'src/ui/page.ts': "import { load } from '../db/load';\nexport const page = (): number => load();\n",
  'src/db/load.ts': 'export const load = (): number => 1;\n',
  'src/ui/text.ts': "export const text = 'a';\n",
  'node_modules/left/package.json': { name: 'left', version: '1.0.0' },
  'node_modules/left/index.js': '',
};
const loading = (line, path = 'src/db/load.ts') => ({ [path]: `${line}\n${FILES[path]}` });
const CYCLE = loading("import { page } from '../ui/page';\npage();");

describe('an import of a package', () => {
  const declared = { 'package.json': { ...APP, dependencies: { left: '1.0.0' } } };
  eachChange(FILES, [
    ['that is installed but not declared', {}, loading("import 'left';"), BREACH],
    ['that is neither', {}, loading("import 'nowhere';"), BREACH],
    ['whose declaration is removed', { ...declared, ...loading("import 'left';") }, { 'package.json': APP }, BREACH],
    ['that is declared', declared, loading("import 'left';"), []],
    ["that is Node's", {}, loading("import 'fs';"), []],
    [
      'that is a tsconfig path',
      { 'tsconfig.json': { compilerOptions: { paths: { '@ui/*': ['./src/ui/*'] } } } },
      loading("import '@ui/text';"),
      [],
    ],
    ['that the project already used so', loading("import 'left';", 'src/ui/text.ts'), loading("import 'left';"), []],
  ]);
});

describe('an import across projects', () => {
  const tagged = (name, tag, dependencies) => ({
    [`packages/${name}/package.json`]: manifest(name, { nx: { tags: [tag] }, dependencies }),
  });
  const constraints = [{ sourceTag: 'type:ui', onlyDependOnLibsWithTags: ['type:lib'] }];
  const lint = (depConstraints) => ({
    'eslint.config.js': `export default [{ rules: { '@nx/enforce-module-boundaries': ['error', ${JSON.stringify({ depConstraints })}] } }];\n`,
  });
  const importing = (from, to) => ({
    [`packages/${from}/src/index.js`]: `import '${to}';\n${WORKSPACE[`packages/${from}/src/index.js`]}`,
  });
  const files = {
    ...WORKSPACE,
    ...tagged('core', 'type:lib'),
    ...tagged('api', 'type:server', { core: '*' }),
    ...tagged('web', 'type:ui', { core: '*', api: '*' }),
    ...lint(constraints),
  };
  eachChange(files, [
    ['that a tag constraint forbids', {}, importing('web', 'api'), BREACH],
    ['that it allows', {}, importing('web', 'core'), []],
    [
      'that is allowed by editing a tag',
      {},
      { ...importing('web', 'api'), ...tagged('api', 'type:lib', { core: '*' }) },
      ['loosening'],
    ],
    ['that no manifest declares', {}, importing('api', 'web'), BREACH],
  ]);
});

describe('dependency-cruiser is asked', () => {
  const amd = (...names) => ({ 'src/old.js': `define(${JSON.stringify(names)}, function () {});\n` });
  const mapping = (target) => ({ 'package.json': { ...APP, imports: { '#it': target } } });
  const rules = { '.dependency-cruiser.json': { forbidden: [] } };
  test.for([
    ['nothing about an import that the index follows', {}, loading("import '../ui/text';\nimport 'left';"), []],
    ['about a cycle that the index suspects', {}, CYCLE, ['cycles src/db/load.ts']],
    ['about a path into node_modules', {}, loading("import '../../node_modules/left/index.js';"), ['imports src/db/load.ts']],
    ['about a subpath import of a package', mapping('left'), loading("import '#it';"), ['imports src/db/load.ts']],
    ['nothing about a subpath import of source', mapping('./src/ui/text.ts'), loading("import '#it';"), []],
    ['about a new AMD import', amd('./a'), amd('./a', './b'), ['imports src/old.js']],
    ['nothing about an AMD name that a loader maps', amd('./a'), amd('./a', 'left'), []],
    ['nothing about an AMD import that goes', amd('./a', './b'), amd('./a'), []],
    [
      "about the repository's rules, for files whose imports changed",
      rules,
      loading("import 'fs';"),
      ['.dependency-cruiser.json src/db/load.ts'],
    ],
    ['nothing about those rules, if no import changed', rules, loading('void 0;'), []],
  ])('%s', async ([, before, after, asked]) => {
    const { cruises } = await driftOf({ ...FILES, ...(before as Files) }, after);
    expect(cruises.map(({ name, files }) => `${name} ${files.join()}`)).toEqual(asked);
  });

  test('about all that the rules govern in final mode', async () => {
    const scripted = { 'package.json': { ...APP, scripts: { lint: 'depcruise src/db' } } };
    const { cruises } = await driftOf({ ...FILES, ...rules, ...scripted }, loading("import 'fs';"), 'final');
    expect(cruises).toMatchObject([{ whole: true, files: ['src/db'] }]);
  });
});

describe('two projects that need each other', () => {
  const core = (text) => ({ 'packages/core/src/round.js': text });
  const files = { ...WORKSPACE, 'packages/core/package.json': manifest('core', { dependencies: { api: '*' } }) };
  eachChange(files, [
    ['through a new import', {}, core("import 'api';\n"), BREACH],
    ['as they did before', core("import 'api';\n"), { 'packages/core/src/more.js': "import 'api';\n" }, []],
    ['in a test alone', {}, { 'packages/core/src/more.test.js': "import 'api';\n" }, []],
  ]);
});

describe('a name that nothing resolves', () => {
  eachChange(FILES, [
    ["is taken for a bundler's alias if it names a folder", {}, loading("import '@ui/text';"), []],
    ['or if it was in use', loading("import 'nowhere';", 'src/ui/text.ts'), loading("import 'nowhere';"), []],
  ]);
});
