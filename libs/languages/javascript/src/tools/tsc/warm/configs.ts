// The configs that a `tsc` command checks.
import { posix, resolve } from 'node:path';
import type TypeScript from 'typescript';
import { ts } from './typescript.ts';

export interface Configs {
  /** It is `tsc --build`, which first builds the projects that a config refers to. */
  builds: boolean;
  /** By path. Each comes after those that it refers to. */
  all: Map<string, TypeScript.ParsedCommandLine>;
  /** The files that they were read from. */
  read: string[];
}

/** With one of these, the compiler does something other than check, or words its errors otherwise. */
const OTHER_WORK = ['help', 'all', 'version', 'init', 'showConfig', 'listFilesOnly', 'clean', 'dry', 'locale'];

/** Undefined where the program itself must answer, as for any mistake in a flag or a config. */
export function readConfigs(args: string[]): Configs | undefined {
  const builds = /^--?(b|build)$/.test(args[0] ?? '');
  const asked = builds ? buildCommand(args.slice(1)) : plainCommand(args);
  if (!asked || OTHER_WORK.some((name) => asked.options[name])) return undefined;

  const configs: Configs = { builds, all: new Map(), read: [] };
  const host = {
    ...ts.sys,
    readFile: (path: string) => (configs.read.push(path), ts.sys.readFile(path)),
    onUnRecoverableConfigFileDiagnostic() {},
  };
  const add = (named: string, above: string[]): boolean => {
    const path = ts.sys.directoryExists(named) ? posix.join(named, 'tsconfig.json') : named;
    if (configs.all.has(path)) return true;
    const config = above.includes(path) ? undefined : ts.getParsedCommandLineOfConfigFile(path, asked.options, host);
    if (!config || ts.getConfigFileParsingDiagnostics(config).length > 0) return false;
    if (builds && !(config.projectReferences ?? []).every((each) => add(each.path, [...above, path]))) return false;
    configs.all.set(path, config);
    return true;
  };
  return asked.projects.every((path) => add(withSlashes(resolve(path)), [])) ? configs : undefined;
}

/** As the compiler writes a path, on Windows too. */
export const withSlashes = (path: string): string => (process.platform === 'win32' ? path.replaceAll('\\', '/') : path);

interface Asked {
  options: TypeScript.CompilerOptions;
  projects: string[];
}

function plainCommand(args: string[]): Asked | undefined {
  const { options, fileNames, errors } = ts.parseCommandLine(args);
  const project = options.project ?? ts.findConfigFile(withSlashes(process.cwd()), (path) => ts.sys.fileExists(path));
  if (errors.length + fileNames.length > 0 || project === undefined) return undefined;
  // A path among the flags counts from here, and not from the config.
  for (const name of ['rootDir', 'outDir', 'baseUrl', 'declarationDir', 'tsBuildInfoFile'] as const)
    options[name] &&= withSlashes(resolve(options[name]));
  if (options.typeRoots) options.typeRoots = options.typeRoots.map((path) => withSlashes(resolve(path)));
  return { options, projects: [project] };
}

function buildCommand(args: string[]): Asked | undefined {
  const { buildOptions, projects, errors } = ts.parseBuildCommand(args);
  return errors.length > 0 ? undefined : { options: { ...buildOptions, tscBuild: true } as Asked['options'], projects };
}
