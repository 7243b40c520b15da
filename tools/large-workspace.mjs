// A workspace in layers, each project with two test files. Every project depends on the first, however indirectly.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitAll, git, linkPackage } from './scratch.mjs';

const AREAS = ['billing', 'catalog', 'identity', 'search', 'shipping'];

const testOf = (title) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { value } from './index.js';\ntest('${title}', () => assert.ok(value() >= 0));\n`;

export function makeLargeWorkspace(dir, count) {
  const write = (path, content) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content));
  };
  const areaOf = (index) => AREAS[index % AREAS.length];
  const nameOf = (index) => (index === 0 ? 'kernel' : `${areaOf(index)}-${index}`);
  write('.gitignore', 'node_modules\n');
  write('package.json', {
    name: 'large',
    private: true,
    workspaces: AREAS.map((area) => `${area}/*`),
    scripts: { test: 'node --test' },
  });
  for (let index = 0; index < count; index++) {
    const folder = `${areaOf(index)}/${nameOf(index)}`;
    const uses = index === 0 ? [] : [...new Set([3, 4, 5].map((share) => nameOf(Math.floor((index - 1) / share))))];
    const imports = uses.map((name, place) => `import { value as v${place} } from '${name}';\n`).join('');
    const dependencies = Object.fromEntries(uses.map((name) => [name, '1.0.0']));
    write(`${folder}/package.json`, {
      name: nameOf(index),
      version: '1.0.0',
      private: true,
      type: 'module',
      exports: './index.js',
      dependencies,
    });
    write(`${folder}/index.js`, `${imports}export function value() {\n  return ${index === 0 ? '1' : 'v0()'};\n}\n`);
    for (const name of ['one', 'two']) write(`${folder}/${name}.test.js`, testOf(name));
    linkPackage(dir, join(dir, folder));
  }
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitAll(dir);
  return { change: [`${areaOf(0)}/kernel/index.js`, 'return 1', 'return 2'], last: nameOf(count - 1) };
}
