import { posix } from 'node:path';
import { readToml } from '@oguard/common';

export type Read = (path: string) => string | undefined;

export interface Pyproject {
  project: { name?: string; dependencies?: string[]; 'optional-dependencies'?: Record<string, string[]> };
  'build-system': { 'build-backend'?: string };
  'dependency-groups': Record<string, unknown[]>;
  tool: {
    maturin?: { 'python-source'?: string };
    poetry?: {
      name?: string;
      dependencies?: object;
      'dev-dependencies'?: object;
      group?: Record<string, { dependencies?: object }>;
      packages?: { from?: string }[];
    };
    setuptools?: { 'package-dir'?: Record<string, string>; packages?: { find?: { where?: string[] } } };
    uv?: {
      'build-backend'?: { 'module-root'?: string };
      'dev-dependencies'?: string[];
      workspace?: { members?: unknown; exclude?: unknown };
    };
  };
}

export const pyprojectIn = (folder: string, read: Read): Partial<Pyproject> =>
  readToml(read(posix.join(folder, 'pyproject.toml')));

/** A package's name as installers compare it. */
export const normalName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** The names of all that it needs, for development too. */
export function requirementsOf({ project, tool, 'dependency-groups': groups }: Partial<Pyproject>): string[] {
  const lists = [
    project?.dependencies,
    ...Object.values(project?.['optional-dependencies'] ?? {}),
    ...Object.values(groups ?? {}),
    tool?.uv?.['dev-dependencies'],
  ];
  const tables = [
    tool?.poetry?.dependencies,
    tool?.poetry?.['dev-dependencies'],
    ...Object.values(tool?.poetry?.group ?? {}).map(({ dependencies }) => dependencies),
  ];
  return [...lists.flat(), ...tables.flatMap((table) => Object.keys(table ?? {}))]
    .filter((each) => typeof each === 'string')
    .map((each) => normalName(/^[\w.-]*/.exec(each)![0]));
}
