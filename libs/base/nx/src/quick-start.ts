// Nx loads about 400 modules before it does anything. Together, these measures halve the CPU that its task runner takes.
import { existsSync } from 'node:fs';
import Module from 'node:module';
import { dirname, resolve, sep } from 'node:path';
import { cachePackage, vendoredDir } from '@oguard/os';

/** Nx requires these as it starts, for lockfiles, version ranges and spinners that most of our runs never use. */
const RARELY_USED = new Set(['yaml', '@zkochan/js-yaml', 'semver', 'ora']);

const loader = Module as unknown as {
  _load(this: void, request: string, parent?: Module, ...rest: unknown[]): object;
  _resolveFilename(this: void, request: string, parent?: Module, isMain?: boolean, options?: object): string;
};

export function startQuickly(dir: string, savesCode: boolean): void {
  // Our own copy has its packages beside it, and the build has already made its imports lazy.
  const isOurs = dir === vendoredDir('nx');
  const modules = isOurs ? dirname(dir) : dir;
  cachePackage(modules, { skips: (source) => /\bimport\s*\(/.test(source), saves: savesCode });
  resolveDirectly(modules);
  if (!isOurs) deferPackages(dir);
}

/** For a relative request, Node looks for a manifest and for links along the whole path. There are none within a package. */
function resolveDirectly(dir: string): void {
  const resolveByNode = loader._resolveFilename;
  loader._resolveFilename = (request, parent, isMain, options) => {
    if (request.startsWith('.') && !options && parent?.filename?.startsWith(dir + sep)) {
      const file = resolve(parent.path, request.endsWith('.js') ? request : `${request}.js`);
      if (file.startsWith(dir + sep) && existsSync(file)) return file;
    }
    return resolveByNode(request, parent, isMain, options);
  };
}

/** The Nx in `dir` gets a stand-in for each, which loads it when it is first touched. */
function deferPackages(dir: string): void {
  const load = loader._load;
  loader._load = (request, parent, ...rest) => {
    const real = (): object => load(request, parent, ...rest);
    const path = parent?.filename?.startsWith(dir + sep) && parent.filename.slice(dir.length);
    return RARELY_USED.has(request) && path && !path.includes('node_modules') ? standIn(real) : real();
  };
}

function standIn(load: () => object): object {
  let loaded: object | undefined;
  const real = (): never => (loaded ??= load()) as never;
  // A bound function can be called and constructed, and has no fixed property that the package would have to match.
  return new Proxy(function () {}.bind(null), {
    get: (_, name) => Reflect.get(real(), name) as unknown,
    has: (_, name) => Reflect.has(real(), name),
    ownKeys: () => Reflect.ownKeys(real()),
    getOwnPropertyDescriptor(_, name) {
      const found = Reflect.getOwnPropertyDescriptor(real(), name);
      return found && { ...found, configurable: true };
    },
    apply: (_, self, given) => Reflect.apply(real(), self, given) as unknown,
    construct: (_, given) => Reflect.construct(real(), given) as object,
  });
}
