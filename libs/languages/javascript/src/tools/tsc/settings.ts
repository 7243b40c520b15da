// What a tsconfig says about where imports lead, read without the compiler.
import { posix } from 'node:path';
import type { Command } from '@oguard/model';
import { parseJsonc } from '@oguard/util';

interface Tsconfig {
  extends?: string | string[];
  compilerOptions?: { customConditions?: string[] | null };
  references?: { path: string }[];
}

type Read = (path: string) => string | undefined;

export interface ImportSettings {
  /** The export conditions that all of its configs set. */
  conditions: string[];
  /** It reads what was built from the projects that its config refers to, whatever its imports name. */
  readsReferences: boolean;
}

const MOST_EXTENDS = 10;

export function importSettingsOf({ args, cwd }: Command, read: Read): ImportSettings {
  const configAt = (path: string): Tsconfig => (parseJsonc(path, read(path) ?? '') ?? {}) as Tsconfig;
  const fileOf = (folder: string, named: string): string =>
    posix.join(folder, named, named.endsWith('.json') ? '' : 'tsconfig.json');
  const referencesOf = (path: string): string[] =>
    [configAt(path).references ?? []].flat().map((each) => fileOf(posix.dirname(path), String(each?.path)));
  const conditionsOf = (path: string, depth: number): string[] | undefined => {
    const { compilerOptions, extends: bases = [] } = configAt(path);
    if (compilerOptions?.customConditions !== undefined) return [compilerOptions.customConditions ?? []].flat();
    const inherited = (base: string): string[] | undefined => {
      // A config from a package is not read, and may set others.
      if (!base.startsWith('.') || depth > MOST_EXTENDS) return [];
      return conditionsOf(posix.join(posix.dirname(path), base.endsWith('.json') ? base : `${base}.json`), depth + 1);
    };
    return [bases].flat().map(String).map(inherited).findLast(Boolean);
  };

  const builds = /^(-b|--build)$/.test(args[0] ?? '');
  const named = builds
    ? args.slice(1).filter((word) => !/^(-|true$|false$)/.test(word))
    : args.filter((_, index) => /^(-p|--project)$/.test(args[index - 1] ?? ''));
  const configs = new Set((named.length > 0 ? named : ['.']).map((each) => fileOf(cwd, each)));
  const readsReferences = !builds && [...configs].some((path) => referencesOf(path).length > 0);
  if (builds) for (const path of configs) for (const reference of referencesOf(path)) configs.add(reference);
  const [first = [], ...others] = Array.from(configs, (path) => conditionsOf(path, 0) ?? []);
  return {
    conditions: args.includes('--customConditions') ? [] : first.filter((name) => others.every((each) => each.includes(name))),
    readsReferences,
  };
}
