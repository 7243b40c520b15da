// Copies into dist/vendor the packages that have an install script, or that a package manager would try to compile.
// None of them needs its script. As dependencies they would make pnpm refuse the install, and better-sqlite3 would be
// left out of one made under Node 20. The binaries that they keep in a package for each platform are our optionalDependencies.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import { ResolverFactory } from 'oxc-resolver';
import { ROOT } from './scratch.mjs';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const VENDORED = [
  'nx',
  // It has no script, but Node 20 cannot require an ES module from one of Yarn's zip files.
  'oxc-parser',
  // It has none either. A hook loads this copy late, in code that cannot wait for an `import()`.
  'jsonc-parser',
  '@photostructure/sqlite',
  ...Object.keys(devDependencies).filter((name) => name.startsWith('@ast-grep/lang-')),
];
const VENDOR = join(ROOT, 'dist/vendor');
const SQLITE = join(ROOT, 'tools/sqlite');
const INDEX = join(VENDOR, 'index.json');

const NEEDED = /\.([cm]?js|json|node|so)$|^(licen[cs]e|copying|notice)[^/]*$/i;
/** Other packages, tests, a grammar's source, and Nx's graph viewer and WebAssembly build. */
const UNNEEDED = /(^|\/)(node_modules|\.[^/]*)(\/|$)|^(tests?|examples?)\/|^src\/.*\.json$|^dist\/src\/(core\/|native\/.*wasi)/;
/** A request for a package by its name. One that says where to look, as `require.resolve` may, is about the user's packages. */
const REQUEST =
  /\b(require(?:\.resolve)?\(|import\()(['"])([\w@][\w@./-]*)\2(?=\))|\b(from\s*|import\s*)(['"])([\w@][\w@./-]*)\5/g;

/** An import as TypeScript compiles it. Such a name is only ever used to read one of the module's exports. */
const COMPILED_IMPORT =
  /^(?:const|var) (\w+_\d+) = (require\("[^"]+"\)|tslib_1\.__importDefault\(require\("[^"]+"\)\));(?=\r?$)/gm;

const resolvers = {
  require: new ResolverFactory({ conditionNames: ['node', 'require'] }),
  import: new ResolverFactory({ conditionNames: ['node', 'import'] }),
};

const manifestOf = (dir) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
const posix = (path) => path.split(sep).join('/');

function installedFrom(dir, name) {
  const candidate = join(dir, 'node_modules', name);
  if (existsSync(candidate)) return realpathSync(candidate);
  if (dirname(dir) === dir) throw new Error(`${name} is not installed. Run npm ci.`);
  return installedFrom(dirname(dir), name);
}

/** Each package's folder under dist/vendor, by its installed folder. It grows as requests are followed. */
const folders = new Map();

function folderOf(dir) {
  if (!folders.has(dir)) {
    const { name, version } = manifestOf(dir);
    folders.set(dir, [...folders.values()].includes(name) ? `${name}@${version}` : name);
  }
  return folders.get(dir);
}

/**
 * Requests among these packages become relative paths. A `node_modules` folder would spare that, but Yarn 1 leaves one
 * out of a package, and Plug'n'Play does not look there.
 */
function withRelativeRequests(dir, path) {
  const { name: own, dependencies = {} } = manifestOf(dir);
  const from = dirname(join(VENDOR, folderOf(dir), path));
  return readFileSync(join(dir, path), 'utf8').replace(REQUEST, (text, ...groups) => {
    const [opening, quote, request] = groups[0] ? groups : groups.slice(3);
    const name = /^(@[^/]+\/)?[^/]+/.exec(request)[0];
    if (isBuiltin(request) || (name !== own && !Object.hasOwn(dependencies, name))) return text;
    const home = name === own ? dir : installedFrom(dir, name);
    const file = resolvers[opening.startsWith('require') ? 'require' : 'import'].sync(dirname(join(dir, path)), request).path;
    // Such words also occur in comments and messages.
    if (!file?.startsWith(home + sep)) return text;
    const target = posix(relative(from, join(VENDOR, folderOf(home), relative(home, file))));
    return `${opening}${quote}${target.startsWith('../') ? '' : './'}${target}${quote}`;
  });
}

/** Each import loads when it is first used. Of the 390 modules that Nx's task runner would load, it then needs under half. */
const withLazyImports = (code) => code.replace(COMPILED_IMPORT, 'var $1 = new Proxy({}, { get: (_, name) => ($1 = $2)[name] });');

function copyPackage(dir) {
  const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => posix(relative(dir, join(entry.parentPath, entry.name))))
    .filter((path) => NEEDED.test(path) && !UNNEEDED.test(path));
  for (const path of paths) {
    const target = join(VENDOR, folderOf(dir), path);
    mkdirSync(dirname(target), { recursive: true });
    if (!path.endsWith('js')) copyFileSync(join(dir, path), target);
    else if (folderOf(dir) === 'nx') writeFileSync(target, withLazyImports(withRelativeRequests(dir, path)));
    else writeFileSync(target, withRelativeRequests(dir, path));
  }
}

function installedSqlite() {
  const dir = join(SQLITE, 'node_modules/better-sqlite3');
  if (!existsSync(dir) || manifestOf(dir).version !== manifestOf(SQLITE).dependencies['better-sqlite3']) {
    // An outer npm hands down its own flags.
    const flags = '--ignore-scripts --no-global --no-dry-run --no-engine-strict --no-audit --no-fund --loglevel=error';
    execSync(`npm ci ${flags}`, { cwd: SQLITE, stdio: ['ignore', 'ignore', 'inherit'] });
  }
  return realpathSync(dir);
}

/** Returns the folders of the copies. They are made again only when a package's version or this script has changed. */
export function vendorPackages() {
  const roots = VENDORED.map((name) => installedFrom(ROOT, name));
  const stamp = [
    import.meta.filename,
    join(ROOT, 'package-lock.json'),
    join(SQLITE, 'package-lock.json'),
    ...roots.map((dir) => join(dir, 'package.json')),
  ]
    .filter((path) => existsSync(path))
    .reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256'))
    .digest('hex');
  let index = existsSync(INDEX) ? JSON.parse(readFileSync(INDEX, 'utf8')) : {};
  if (index.stamp !== stamp) {
    rmSync(VENDOR, { recursive: true, force: true });
    for (const dir of [...roots, installedSqlite()]) folderOf(dir);
    for (const dir of folders.keys()) copyPackage(dir);
    index = { stamp, folders: [...new Set(folders.values())] };
    writeFileSync(INDEX, JSON.stringify(index));
  }
  return index.folders.map((folder) => join(VENDOR, folder));
}
