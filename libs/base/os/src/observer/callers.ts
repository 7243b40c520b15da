// Tells from the stack who is asking for a file.

export interface Caller {
  /** The package whose code asked. `node` is Node's module loader, and the repository's own code has an empty name. */
  by: string;
  /** The function that asked. */
  name: string;
  /** Every package on the stack. */
  within: string[];
}

const MOST_FRAMES = 80;

/** Runners and compilers, which read a module only because something imports it. */
const TOOLS =
  /^(node|vite|vitest|vite-node|tinypool|jest|jest-.+|mocha|babel-jest|ts-jest|typescript|tsx|ts-node|esbuild|rollup|rolldown|resolve|unrs-resolver|get-tsconfig|pirates|source-map-support|browserslist|detect-libc|oguard|@(vitest|jest|babel|swc)\/.+)$/;

/** Native code that works on the text that it is handed. */
const COMPILERS = /^(@(rolldown|rollup|oxc-[a-z]+|unrs|swc|parcel)\/.+|rolldown|lightningcss.*|fsevents)$/;

export const isGlobber = (name: string): boolean => /^(fdir|tinyglobby|fast-glob|@nodelib\/.+)$/.test(name);

export const isTool = (name: string): boolean => TOOLS.test(name);

export const isCompiler = (path: string): boolean => COMPILERS.test(packageOf(path));

function packageOf(path: string): string {
  return /.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(path)?.[1]?.replace('\\', '/') ?? '';
}

function callSites(): NodeJS.CallSite[] {
  // oxlint-disable-next-line typescript/unbound-method
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_error, sites) => sites;
  Error.stackTraceLimit = MOST_FRAMES;
  try {
    return new Error().stack as unknown as NodeJS.CallSite[];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

export function findCaller(observerFile: string): Caller {
  const frames = callSites().flatMap((site) => {
    const file = site.getFileName() ?? '';
    const by = file.startsWith('node:internal/modules/') ? 'node' : packageOf(file);
    const passesOn =
      file === '' ||
      file === observerFile ||
      file.endsWith('copy-guard.cjs') ||
      by === 'graceful-fs' ||
      (file.startsWith('node:') && by !== 'node');
    return passesOn ? [] : { by, name: site.getFunctionName() ?? '' };
  });
  return { by: frames[0]?.by ?? '', name: frames[0]?.name ?? '', within: frames.map(({ by }) => by) };
}
