import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { manifest, nodeTest } from '../support/sources.ts';

test("AMD's lists, a configured loader and JSDoc's types select tests, once final mode has asked dependency-cruiser", async () => {
  const user = (name, line) => ({
    [`packages/${name}/package.json`]: manifest(name),
    [`packages/${name}/src/index.js`]: `${line}\n`,
    [`packages/${name}/src/index.test.js`]: nodeTest("import './index.js';", { loads: '' }),
  });
  const repo = Repo.of({
    'package.json': { name: 'root', private: true, workspaces: ['packages/*'] },
    '.dependency-cruiser.json': { options: { exoticRequireStrings: ['window.need'] } },
    ...user('core', 'export const rate = 1;'),
    ...user('amd', "define(['../../core/src/index'], () => 1);"),
    ...user('loader', "window.need('../../core/src/index.js');"),
    ...user('types', "/** @type {import('../../core/src/index.js')} */\nexport let core;"),
    ...user('comment', "// define(['../../core/src/index'], () => 1);"),
  }).edit('packages/core/src/index.js', '1', '2');
  const selected = async (mode) => (await repo.planned(mode)).map((file) => file.split('/')[1]).toSorted();

  expect(await selected('fast')).toEqual(['core']);
  expect(await selected('final')).toEqual(['amd', 'core', 'loader', 'types']);
  expect(await selected('fast')).toEqual(['amd', 'core', 'loader', 'types']);
});
