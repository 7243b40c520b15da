import { posix } from 'node:path';
import { findInstalled, parseJson } from '@oguard/os';
import ts from 'typescript';
import { isObject } from '../entries/manifest.ts';
import type { FileSet } from './file-set.ts';

/** What a workspace offers for reading its configs. */
interface ConfigSource {
  files: FileSet;
  disk: Pick<ts.ParseConfigHost, 'fileExists' | 'readFile'>;
  absolute(path: string): string;
  optionsIn(folder: string): ts.CompilerOptions;
}

const CONFIGS = ['tsconfig.lib.json', 'tsconfig.json', 'tsconfig.build.json', 'jsconfig.json', 'tsconfig.base.json'];

/** Whatever the package's own settings, its consumer is strict and may use any module syntax. */
export const CONSUMER_OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowJs: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  noUncheckedSideEffectImports: true,
  skipLibCheck: true,
  noEmit: true,
};

/** The options of the nearest tsconfig above a folder. */
export function ownOptions(workspace: ConfigSource, folder: string): ts.CompilerOptions {
  const config = CONFIGS.map((name) => posix.join(folder, name)).find((path) => workspace.files.paths.has(path));
  if (config === undefined) return folder === '.' ? {} : workspace.optionsIn(posix.dirname(folder));
  const host = { ...workspace.disk, useCaseSensitiveFileNames: true, readDirectory: () => [] };
  const path = workspace.absolute(config);
  return ts.parseJsonConfigFileContent(ts.readConfigFile(path, host.readFile).config ?? {}, host, posix.dirname(path), {}, path)
    .options;
}

/** A strict consumer's options, with those of the package that decide what its types are. */
export function programOptions(workspace: ConfigSource, folder: string): ts.CompilerOptions {
  const own = workspace.optionsIn(folder);
  const manifest = parseJson(workspace.disk.readFile(workspace.absolute(posix.join(folder, 'package.json'))));
  const dependencies = isObject(manifest) && isObject(manifest.dependencies) ? Object.keys(manifest.dependencies) : [];
  const ambient = ['@types/node', ...dependencies.filter((name) => name.startsWith('@types/'))]
    .filter((name) => findInstalled(workspace.absolute(folder), name))
    .map((name) => name.slice('@types/'.length));
  const platforms = own.lib?.filter((lib) => !/^lib\.(es|decorators)/.test(lib)) ?? ['lib.dom.d.ts'];
  return {
    ...CONSUMER_OPTIONS,
    lib: ['lib.esnext.d.ts', ...platforms],
    // Test runners' globals are slow to load and never part of a surface.
    types: [...new Set([...(own.types ?? []).filter((name) => !/^\*$|jest|vitest|mocha|cypress/.test(name)), ...ambient])],
    jsx: own.jsx ?? ts.JsxEmit.Preserve,
    jsxImportSource: own.jsxImportSource,
    typeRoots: own.typeRoots,
    experimentalDecorators: own.experimentalDecorators,
    noUncheckedIndexedAccess: own.noUncheckedIndexedAccess,
  };
}
