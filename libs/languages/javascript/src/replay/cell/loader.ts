// Loads one version of the repository's modules, each as CommonJS. Installed packages are loaded by Node, once for both versions.
import { createRequire, isBuiltin } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import type { Address } from '@oguard/model';
import { getOrInsert, isCode } from '@oguard/util';
import ts from 'typescript';
import type { Files } from './files.ts';

interface Loaded {
  exports: unknown;
  /** The names that it does not export, as far as they were asked for. */
  locals: Record<string, () => unknown>;
}

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname', '__ogMeta', '__ogLocals', '__ogEnter'];
const NEEDS_COMPILER = /^\s*(import|export)\b|\bimport\s*[(.]|\/>|<\//m;

const compiled = new Map<string, ReturnType<typeof compileFunction>>();
let depth = 0;

/** The changed functions that were entered since this was last cleared. */
export const entered = new Set<number>();
const enter = (index: number): unknown => entered.add(index);

/** While modules load, they and the compiler may read any file. */
export const isLoading = (): boolean => depth > 0;

export function whileLoading<T>(load: () => T): T {
  const outer = depth++;
  try {
    return load();
  } finally {
    depth = outer;
  }
}

function asCommonJs(path: string, text: string, files: Files): string {
  if (/\.c?js$/.test(path) && !NEEDS_COMPILER.test(text)) return text;
  // The compiler's own calls of `require` must not meet one that the module declares.
  const renamed = /\bconst require\b/.test(text) ? text.replace(/(?<![.\w$])require\b/g, '__ogRequire') : text;
  const compilerOptions: ts.CompilerOptions = {
    ...files.optionsFor(path),
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
    jsx: ts.JsxEmit.ReactJSX,
    esModuleInterop: true,
  };
  const fileName = path.replace(/\.[cm]([jt]s)$/, '.$1');
  return ts.transpileModule(renamed.replace(/\bimport\.meta\b/g, '__ogMeta'), { fileName, compilerOptions }).outputText;
}

export class Loader {
  private readonly loaded = new Map<string, Loaded>();

  /** `addresses` are all those that will be looked up. */
  constructor(
    private readonly files: Files,
    private readonly addresses: Address[],
  ) {}

  /** The function at an address, and the object that it is a member of. */
  find({ path, exported, local, member }: Address): { target: unknown; owner: unknown } {
    const { exports, locals } = whileLoading(() => this.load(join(this.files.root, path)));
    const whole: unknown = local ? locals[local]!() : exported === '*' ? exports : Reflect.get(exports as object, exported!);
    return member
      ? { target: Reflect.get(whole as object, member), owner: whole }
      : { target: whole, owner: local ? undefined : exports };
  }

  private load(path: string): Loaded {
    const known = this.loaded.get(path);
    if (known) return known;
    const module: Loaded = { exports: {}, locals: {} };
    this.loaded.set(path, module);
    try {
      if (path.endsWith('.json')) module.exports = JSON.parse(this.files.readFile(path)!);
      else if (isCode(path)) this.run(path, module);
    } catch (error) {
      this.loaded.delete(path);
      throw error;
    }
    return module;
  }

  private run(path: string, module: Loaded): void {
    const locals = this.addresses.flatMap((each) => (join(this.files.root, each.path) === path && each.local) || []);
    const getters = locals.map((name) => `${name}: () => ${name}`).join(', ');
    const text = `${this.files.readFile(path)!.replace(/^#!.*/, '')}\n;Object.assign(__ogLocals, { ${getters} });`;
    // In a function of its own, a module may declare `__dirname` and the like.
    const code = getOrInsert(compiled, path + text, () =>
      compileFunction(`(function () {${asCommonJs(path, text, this.files)}\n}).call(exports)`, PARAMETERS, { filename: path }),
    );
    const native = createRequire(path);
    const require = Object.assign((specifier: string) => whileLoading(() => this.require(specifier, path, native)), {
      resolve: native.resolve,
    });
    const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path), env: process.env };
    Reflect.apply(code, undefined, [module.exports, require, module, path, dirname(path), meta, module.locals, enter]);
  }

  private require(specifier: string, from: string, native: NodeJS.Require): unknown {
    if (isBuiltin(specifier)) return native(specifier);
    const path = this.files.resolve(specifier, from);
    if (path && !path.includes(`${sep}node_modules${sep}`)) return this.load(path).exports;
    try {
      return native(specifier);
    } catch (error) {
      // A package may offer itself only to `import`.
      if (path && (error as NodeJS.ErrnoException).code === 'ERR_PACKAGE_PATH_NOT_EXPORTED') return native(path);
      throw error;
    }
  }
}
