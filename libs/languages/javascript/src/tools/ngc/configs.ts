// Which tsconfigs of a project Angular compiles, templates and all.
import { posix } from 'node:path';
import { parseJsonc, unique } from '@oguard/util';
import type { ProjectView } from '../descriptor.ts';

interface Tsconfig {
  extends?: string | string[];
  files?: unknown[];
  include?: unknown[];
  references?: unknown[];
  angularCompilerOptions?: object;
}

interface BuildOptions {
  tsConfig?: unknown;
  aot?: unknown;
}

interface Build {
  options?: BuildOptions;
  configurations?: Record<string, BuildOptions | undefined>;
  defaultConfiguration?: string;
}

interface AngularJson {
  projects?: Record<string, { architect?: { build?: Build }; targets?: { build?: Build } } | null>;
}

const MOST_EXTENDS = 10;

/** Paths are from the project's folder. Tests are left out: a runner compiles their templates as it goes, and checks no types there. */
export function angularConfigsOf({ read, isOnlyBase }: ProjectView): string[] {
  const documentAt = (path: string): unknown => {
    const text = read(path);
    return text === undefined ? undefined : (parseJsonc(path, text) ?? undefined);
  };
  const configAt = (path: string): Tsconfig | undefined => documentAt(path) as Tsconfig | undefined;
  const isForAngular = (path: string, depth = 0): boolean => {
    const { angularCompilerOptions, extends: bases = [] } = configAt(path) ?? {};
    const inherits = (base: string): boolean =>
      base.startsWith('.') && isForAngular(posix.join(posix.dirname(path), base.replace(/(\.json)?$/, '.json')), depth + 1);
    return angularCompilerOptions !== undefined || (depth < MOST_EXTENDS && [bases].flat().map(String).some(inherits));
  };
  // Referenced projects must be built first, which only the repository's own script may do.
  const checksByItself = (path: string): boolean => {
    const config = configAt(path);
    return config !== undefined && !config.references?.length && !(config.files?.length === 0 && !config.include?.length);
  };

  const workspace = documentAt('angular.json') as AngularJson | undefined;
  const builds = Object.values(workspace?.projects ?? {}).flatMap((each) => (each?.architect ?? each?.targets)?.build ?? []);
  if (builds.length > 0) return unique(builds.flatMap(configOfBuild)).filter(checksByItself);

  // In an Nx workspace, a library may have no build.
  const usual = ['tsconfig.app.json', 'tsconfig.lib.json'].filter((path) => configAt(path));
  return (usual.length > 0 || isOnlyBase ? usual : ['tsconfig.json']).filter(
    (path) => checksByItself(path) && isForAngular(path),
  );
}

function configOfBuild({ options, configurations, defaultConfiguration = '' }: Build): string[] {
  const { tsConfig, aot } = { ...options, ...configurations?.[defaultConfiguration] };
  return typeof tsConfig === 'string' && aot !== false ? [posix.normalize(tsConfig)] : [];
}
