// Loads the bundle's files with V8's code from earlier runs, which saves a third of a short run. Node 20 has no such cache of its own.
import { isAscii } from 'node:buffer';
import { accessSync, constants, mkdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from '../files/write.ts';
import { assetsDir, buildId, packageDir } from './installation.ts';

/** V8 compiles a function when it is first called, so a file's cache grows over this many runs. */
export const GROWING_RUNS = 12;

export const codeCachePath = (name: string): string =>
  join(packageDir(), 'node_modules/.cache/oguard', `${process.versions.v8}-${name}.bin`);

/** Compiles a CommonJS module. It cannot use `import()`, which V8 loses in a cache. */
export const compileModule = (source: string, filename: string, cachedData: Buffer | undefined): Script =>
  new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, { filename, cachedData });

export function runModule(
  script: Script,
  module: { exports: unknown },
  filename: string,
  require: (id: string) => unknown,
): void {
  const body = script.runInThisContext() as (...given: unknown[]) => void;
  body.call(module.exports, module.exports, require, module, filename, dirname(filename));
}

const loaded = new Map<string, { exports: unknown }>();
const unsaved: (() => void)[] = [];

/** The file cannot use `import()`, which the bundler turns into `require`. */
export function loadBundled(name: string): unknown {
  const filename = join(assetsDir(), name);
  const require = createRequire(filename);
  if (loaded.has(filename)) return loaded.get(filename)!.exports;
  const content = readFileSync(filename);
  const source = content.toString(isAscii(content) ? 'latin1' : 'utf8');
  // V8 takes a cache for any source of the same length.
  const stamp = `${buildId()} ${statSync(filename).mtimeMs} `;
  const path = codeCachePath(name);
  const [runs, cachedData] = cacheAt(path, stamp);
  const script = compileModule(source, filename, cachedData);
  if (runs < GROWING_RUNS) {
    if (unsaved.length === 0) process.on('exit', () => unsaved.forEach((write) => write()));
    const bytes = (): Buffer => Buffer.concat([Buffer.from(`${stamp}${runs + 1}\n`), script.createCachedData()]);
    unsaved.push(() => saveCodeCache(path, bytes));
  }

  const module = { exports: {} };
  loaded.set(filename, module);
  const requireWithin = Object.assign((id: string): unknown => (id.startsWith('./') ? loadBundled(id) : require(id)), require);
  runModule(script, module, filename, requireWithin);
  return module.exports;
}

function cacheAt(path: string, stamp: string): [runs: number, data?: Buffer] {
  try {
    const bytes = readFileSync(path);
    const header = bytes.toString('latin1', 0, bytes.indexOf(10));
    return header.startsWith(stamp) ? [Number(header.slice(stamp.length)), bytes.subarray(header.length + 1)] : [0];
  } catch {
    return [0];
  }
}

export function saveCodeCache(path: string, bytes: () => Buffer): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    accessSync(dirname(path), constants.W_OK);
    writeAtomically(path, bytes());
  } catch {
    // An installation that cannot be written to only starts more slowly.
  }
}
