// Nx requires these as it starts, for lockfiles, version ranges and spinners that most of our runs never use.
// Loading them late saves a fifth of a graph query: 218 ms of CPU against 271, on Nx 24 with two projects.
import Module from 'node:module';
import { sep } from 'node:path';

/** Our own copy of Nx asks for each by a relative path. */
const RARELY_USED = /^(yaml|@zkochan\/js-yaml|semver|ora)$|^(\.\.\/)+(yaml\/dist|@zkochan\/js-yaml|semver|ora)\/index\.js$/;

/** The Nx in `dir` gets a stand-in for each, which loads the package when it is first touched. */
export function deferPackages(dir: string): void {
  const loader = Module as unknown as { _load(this: void, request: string, parent?: Module, ...rest: unknown[]): object };
  const load = loader._load;
  loader._load = (request, parent, ...rest) => {
    const real = (): object => load(request, parent, ...rest);
    const path = parent?.filename?.startsWith(dir + sep) && parent.filename.slice(dir.length);
    return RARELY_USED.test(request) && path && !path.includes('node_modules') ? standIn(real) : real();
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
