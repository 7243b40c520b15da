// Reads a root script's call of its members' scripts, such as `pnpm -r build` or `turbo run build --filter=web`.
import { posix } from 'node:path';
import { pathFrom } from '@oguard/os';
import { isInside, matcher } from '@oguard/util';
import type { Segment } from './script.ts';
import { targetOf, type TargetSource } from './targets.ts';

const CHOOSES = /^(-F|--filter|-w|--workspace|workspace|--scope|-p|--projects?|-C|--dir|--prefix|--cwd)$/;
const LEAVES_OUT = /^(--exclude|--ignore)$/;

export interface Call {
  source: TargetSource;
  name: string;
}

/** The members' targets that a step calls, each project after those that it depends on. */
export function callsOf({ words, cwd }: Segment, sources: ReadonlyMap<string, TargetSource>): Call[] {
  const args = words.slice(1).flatMap((word) => word.split('='));
  const valuesAfter = (flag: RegExp): string[] =>
    args.filter((_, at) => flag.test(args[at - 1] ?? '')).flatMap((arg) => arg.split(','));
  const filters = valuesAfter(CHOOSES).filter((value) => !value.startsWith('-'));
  const members = [...sources.values()].filter(({ node }) => node.root !== cwd && isInside(node.root, cwd));
  const matching = (patterns: string[]): TargetSource[] => {
    const matches = matcher(patterns.map((pattern) => posix.normalize(pattern.replace(/^!|\^?\.{3}\^?|[{}]|\/$/g, '') || '.')));
    return members.filter(({ node }) => [node.nxName, posix.basename(node.nxName), pathFrom(cwd, node.root)].some(matches));
  };
  const chosen = matching(filters.filter((value) => !value.startsWith('!')));
  const leftOut = matching([...valuesAfter(LEAVES_OUT), ...filters.filter((value) => value.startsWith('!'))]);

  const ordered: TargetSource[] = [];
  const seen = new Set<TargetSource>(leftOut);
  const visit = (source: TargetSource | undefined): void => {
    if (!source || seen.has(source) || !members.includes(source)) return;
    seen.add(source);
    for (const dependency of source.node.dependencies) visit(sources.get(dependency));
    ordered.push(source);
  };
  for (const source of chosen.length > 0 ? chosen : members) visit(source);
  const names = args.flatMap((arg) => arg.split(',')).filter((arg) => !filters.includes(arg));
  return ordered.flatMap((source) => names.filter((name) => targetOf(source, name)).map((name) => ({ source, name })));
}
