import { posix } from 'node:path';
import { parseJsonc } from '@oguard/util';
import { isObject, stringsIn } from './manifest.ts';

/** The options that say where source and output lie. Every path is from the repository root. */
export interface Layout {
  outDir?: string;
  declarationDir?: string;
  rootDir?: string;
  baseUrl?: string;
  paths?: { from: string; map: Record<string, unknown> };
}

/** Reads a tsconfig, and those of the repository that it extends, without the compiler. */
export function layoutOf(path: string, read: (path: string) => string | undefined, seen: string[] = []): Layout {
  const config: unknown = seen.includes(path) ? undefined : parseJsonc(path, read(path) ?? '');
  if (!isObject(config)) return {};
  const folder = posix.dirname(path);
  const layout: Layout = {};
  for (const parent of stringsIn(config.extends).filter((each) => each.startsWith('.'))) {
    const file = posix.join(folder, parent.endsWith('.json') ? parent : `${parent}.json`);
    Object.assign(layout, layoutOf(file, read, [...seen, path]));
  }
  const options = isObject(config.compilerOptions) ? config.compilerOptions : {};
  for (const key of ['outDir', 'declarationDir', 'rootDir', 'baseUrl'] as const) {
    const value = options[key];
    if (typeof value !== 'string') continue;
    const base = value.includes('${configDir}') ? posix.dirname(seen[0] ?? path) : folder;
    layout[key] = posix.join(base, value.replace('${configDir}', '.'), '.');
  }
  if (isObject(options.paths)) layout.paths = { from: folder, map: options.paths };
  return layout;
}
