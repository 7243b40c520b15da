// Loads the bundle's files with V8's code from earlier runs, which saves a third of a short run. Node 20 has no such cache of its own.
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from '../files/write.ts';
import { assetsDir, buildId, packageDir } from './installation.ts';

/** V8 compiles a function when it is first called, so a file's cache grows over this many runs. */
const GROWING_RUNS = 12;

const loaded = new Map<string, { exports: unknown }>();
const unsaved: (() => void)[] = [];

/** The file cannot use `import()`, which the bundler turns into `require`. */
export function loadBundled(name: string): unknown {
  const filename = join(assetsDir(), name);
  const require = createRequire(filename);
  if (loaded.has(filename)) return loaded.get(filename)!.exports;
  const source = readFileSync(filename, 'utf8');
  // V8 takes a cache for any source of the same length.
  const stamp = `${buildId()} ${statSync(filename).mtimeMs} `;
  const path = join(packageDir(), 'node_modules/.cache/oguard', `${process.versions.v8}-${name}.bin`);
  const [runs, cachedData] = cacheAt(path, stamp);
  const script = new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, {
    filename,
    cachedData,
  });
  if (runs < GROWING_RUNS) {
    if (unsaved.length === 0) process.on('exit', () => unsaved.forEach((write) => write()));
    unsaved.push(() => save(path, `${stamp}${runs + 1}\n`, script));
  }

  const module = { exports: {} };
  loaded.set(filename, module);
  const requireWithin = Object.assign((id: string): unknown => (id.startsWith('./') ? loadBundled(id) : require(id)), require);
  (script.runInThisContext() as (...given: unknown[]) => void).call(
    module.exports,
    module.exports,
    requireWithin,
    module,
    filename,
    assetsDir(),
  );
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

function save(path: string, header: string, script: Script): void {
  try {
    writeAtomically(path, Buffer.concat([Buffer.from(header), script.createCachedData()]));
  } catch {
    // An installation that cannot be written to only starts more slowly.
  }
}
