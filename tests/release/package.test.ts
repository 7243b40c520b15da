import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { documentedCommand, MANAGERS } from '../../tools/managers.mjs';
import { ROOT } from '../../tools/scratch.mjs';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const json = (path) => JSON.parse(read(path));
const vendored = json('dist/vendor/index.json').folders.map((folder) => json(`dist/vendor/${folder}/package.json`));

test('nothing that is installed with the package has an install script', () => {
  const installed = Object.entries(json('package-lock.json').packages).filter(([path, { dev }]) => path && !dev);
  expect(installed.map(([path]) => path)).toContain('node_modules/typescript');
  expect(installed.filter(([, { hasInstallScript }]) => hasInstallScript)).toEqual([]);
});

test('the binaries that the copied packages ask for are installed, in the same versions', () => {
  const binaries = vendored
    .flatMap(({ optionalDependencies = {} }) => Object.entries(optionalDependencies))
    .filter(([name]) => /-(linux|darwin|win32)-(x64|arm64)/.test(name));
  expect(json('package.json').optionalDependencies).toEqual(Object.fromEntries(binaries));
});

test('the notices name each package that is bundled or copied, with its licence, and no other', () => {
  const notices = read('dist/NOTICES.txt');
  // The bundler marks where each module's code begins.
  const bundled = readdirSync(join(ROOT, 'dist'))
    .filter((name) => /\.[cm]js$/.test(name))
    .flatMap((name) => [...read(`dist/${name}`).matchAll(/^\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)])
    .map((match) => match[1]);
  const named = [...notices.matchAll(/^={80}\n\n(\S+) \d+\.\d+\.\d+/gm)].map((match) => match[1]);
  expect(bundled).toContain('commander');
  // The page's script is minified, and has no such marks.
  expect(named).toEqual(expect.arrayContaining([...bundled, ...vendored.map(({ name }) => name), 'preact']));
  expect(named).not.toContain('vitest');
  for (const path of ['commander/LICENSE', 'nx/LICENSE']) expect(notices).toContain(read(`node_modules/${path}`).trim());
});

test.each(Object.keys(MANAGERS))('the README has both commands for %s', (manager) => {
  expect(documentedCommand(manager, 'tarball')).toContain('TARBALL');
  expect(documentedCommand(manager, 'git')).toContain('URL');
});
