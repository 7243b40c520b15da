// V8's code cache for a large package that the guard loads, such as Nx. One file holds the code of all its modules.
import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { basename, sep } from 'node:path';
import { cachedDataVersionTag, deserialize, serialize } from 'node:v8';
import type { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { codeCachePath, compileModule, GROWING_RUNS, runModule, saveCodeCache } from './code-cache.ts';

interface Cache {
  runs: number;
  /** V8 takes a cache for any source of the same length, so each has the checksum of its own. */
  modules: Map<string, { checksum: number; code: Buffer }>;
}

export interface PackageCaching {
  /** Whether to leave a module to Node. One that calls `import()` must be. */
  skips?: (source: string) => boolean;
  /** False in a process that must write nothing outside its own folders. */
  saves?: boolean;
}

type Compile = (this: Module, source: string, filename: string, format?: string) => unknown;

/** From now on, `require` uses the cache for the CommonJS modules below `dir`. */
export function cachePackage(dir: string, { skips, saves = true }: PackageCaching = {}): void {
  const path = codeCachePath(`${basename(dir)}-${crc32(`${cachedDataVersionTag()} ${dir}`)}`);
  const cache = readCache(path);
  const unsaved = new Map<string, { checksum: number; script: Script }>();

  const prototype = Module.prototype as unknown as { _compile: Compile };
  const compileByNode = prototype._compile;
  prototype._compile = function (...given) {
    const [source, filename, format = 'commonjs'] = given;
    if (!filename.startsWith(dir + sep) || format !== 'commonjs' || skips?.(source)) return compileByNode.apply(this, given);
    const checksum = crc32(source);
    const known = cache.modules.get(filename);
    const code = known?.checksum === checksum ? known.code : undefined;
    const script = compileIfPlain(source, filename, code);
    if (!script) return compileByNode.apply(this, given);
    if (!code || cache.runs < GROWING_RUNS) unsaved.set(filename, { checksum, script });
    const require = Object.assign((id: string): unknown => this.require(id), createRequire(filename));
    return runModule(script, this, filename, require);
  };

  const bytes = (): Buffer => {
    for (const [filename, { checksum, script }] of unsaved)
      cache.modules.set(filename, { checksum, code: script.createCachedData() });
    return serialize({ runs: cache.runs + 1, modules: cache.modules } satisfies Cache);
  };
  process.on('exit', () => {
    if (saves && unsaved.size > 0) saveCodeCache(path, bytes);
  });
}

function readCache(path: string): Cache {
  try {
    return deserialize(readFileSync(path)) as Cache;
  } catch {
    return { runs: 0, modules: new Map() };
  }
}

/** Undefined for what only Node can compile, such as an ES module or a file that begins with `#!`. */
function compileIfPlain(source: string, filename: string, code: Buffer | undefined): Script | undefined {
  try {
    return compileModule(source, filename, code);
  } catch {
    return undefined;
  }
}
