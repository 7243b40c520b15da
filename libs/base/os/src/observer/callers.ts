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
  /^(node|vite|vitest|vite-node|tinypool|jest|jest-.+|mocha|playwright|babel-jest|ts-jest|typescript|tsx|ts-node|esbuild|rollup|rolldown|resolve|unrs-resolver|get-tsconfig|pirates|source-map-support|browserslist|detect-libc|oguard|@(vitest|jest|babel|swc)\/.+)$/;

/** The tools that a test may call too, by itself or through a package. */
const COMPILERS = /^(typescript|vite|esbuild|rollup|rolldown|@(babel|swc)\/.+)$/;

/** Native code that a runner has work on the text that it hands over. */
const NATIVE_TOOLS = /^(@(rolldown|rollup|oxc-[a-z]+|unrs|swc|parcel)\/.+|rolldown|lightningcss.*|fsevents)$/;
/** Those of them that open files by themselves when they are asked to. */
const NATIVE_BUNDLERS = /^(@(rolldown|swc)\/.+|rolldown|lightningcss.*)$/;

export const isGlobber = (name: string): boolean => /^(fdir|tinyglobby|fast-glob|@nodelib\/.+)$/.test(name);

export const isTool = (name: string): boolean => TOOLS.test(name);

export const isCompiler = (name: string): boolean => COMPILERS.test(name);

export const isNativeTool = (path: string): boolean => NATIVE_TOOLS.test(packageOf(path));

export const isNativeBundler = (path: string): boolean => NATIVE_BUNDLERS.test(packageOf(path));

/** The package that a compiler works for. Undefined where the stack does not show it, as after an `await`. */
export const clientOf = ({ within }: Caller): string | undefined => within.find((name) => !isCompiler(name));

function packageOf(path: string): string {
  return /.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(path)?.[1]?.replace('\\', '/') ?? '';
}

function callSites(most: number): NodeJS.CallSite[] {
  // oxlint-disable-next-line typescript/unbound-method
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_error, sites) => sites;
  Error.stackTraceLimit = most;
  try {
    return new Error().stack as unknown as NodeJS.CallSite[];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

export function findCaller(observerFile: string, most = MOST_FRAMES): Caller {
  const sites = callSites(most);
  const frames = sites.flatMap((site) => {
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
  // A compiler follows imports by recursion, so whoever called it may be far down.
  if (sites.length === most && isCompiler(frames[0]?.by ?? '')) return findCaller(observerFile, Infinity);
  return { by: frames[0]?.by ?? '', name: frames[0]?.name ?? '', within: frames.map(({ by }) => by) };
}
