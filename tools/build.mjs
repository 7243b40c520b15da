// npm run build. It leaves `dist` alone when neither that nor what it is made from has changed, which also keeps V8's code caches.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linkPackage, ROOT } from './scratch.mjs';

const STAMP = 'node_modules/.cache/oguard/built';

const filesIn = (folder, recursive) =>
  (existsSync(folder) ? readdirSync(folder, { recursive, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).replaceAll('\\', '/'))
    .toSorted((a, b) => (a < b ? -1 : 1));

function digestOf(paths, describe) {
  return paths.reduce((hash, path) => hash.update(`${path}\0`).update(describe(path)), createHash('sha256')).digest('hex');
}

const isGenerated = (path) => path.includes('/generated/');
const sources = () =>
  [...filesIn('libs', true), ...filesIn('executors', true)].filter((path) => !/^libs\/[^/]+\/[^/]+\/test\//.test(path));

function stampOfInputs() {
  const others = ['.', 'schemas', 'tools', 'tools/sqlite'].flatMap((folder) => filesIn(folder, false));
  const paths = [...sources(), ...others].filter((path) => !isGenerated(path) && !/\.(md|tgz)$/.test(path));
  return digestOf(paths, (path) => readFileSync(path));
}

function stampOfOutputs() {
  const paths = [
    ...sources().filter(isGenerated),
    ...filesIn('dist', false),
    ...filesIn('dist/types', false),
    ...filesIn('dist/vendor', false),
  ];
  return digestOf(paths, (path) => String(statSync(path).mtimeMs));
}

process.chdir(ROOT);
// Taken before the build, so that an edit made meanwhile is built next time.
const inputs = stampOfInputs();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== inputs + stampOfOutputs()) {
  await import('./generate.mjs');
  const { build } = await import('rolldown');
  const { default: builds } = await import('../rolldown.config.mjs');
  await build(builds);
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, inputs + stampOfOutputs());
}
// Lets Nx find the plugin and the executors in this checkout, so that the repository can guard itself.
linkPackage(ROOT, ROOT);
