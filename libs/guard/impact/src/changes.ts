// Classifies each changed file.
import { posix } from 'node:path';
import type { Change, ChangedFile, ChangeRole, Obstacle, Tree } from '@oguard/model';
import {
  folderOf,
  isCode,
  isGuardFile,
  isLockfile,
  isModulePolicy,
  isProse,
  isTestSide,
  isToolConfig,
  unique,
} from '@oguard/util';
import type { Graph } from './imports/graph.ts';
import { isRelative } from './imports/resolver.ts';
import type { Outlines } from './symbols/outlines.ts';

/** Says of each change what kind of file it is in, and how deep it goes. */
export function describeChanges(changes: Change[], baseline: Tree, graph: Graph, outlines: Outlines): ChangedFile[] {
  const both = outlines.ofAll(
    changes.flatMap(({ path, from = path }) => [
      { path: from, blob: baseline.files.get(from), role: 'before' as const },
      { path, blob: graph.tree.files.get(path), role: 'after' as const },
    ]),
  );
  return changes.map((change, index) => {
    const [before, after] = both.slice(2 * index, 2 * index + 2);
    const role = roleOf(change.path, graph);
    const same = (view: 'code' | 'runtime' | 'declarations' | 'shipped'): boolean =>
      change.status === 'modified' && before !== undefined && before[view] === after?.[view];
    // What the baseline could not parse either is in a dialect that we do not know. A test must not be weakened unseen.
    const isForeign = before?.error && !(role === 'test' && after?.error?.excess);
    const error = (role === 'unplaced' && isTestSide(change.path)) || isForeign ? undefined : after?.error;
    const readable = [before, after].every((outline) => !outline?.error && !outline?.unparsed);
    const differing = (view: 'symbols' | 'exports'): string[] => {
      const [old, now] = [new Map(Object.entries(before?.[view] ?? {})), new Map(Object.entries(after?.[view] ?? {}))];
      return readable ? unique([...now.keys(), ...old.keys()]).filter((name) => old.get(name) !== now.get(name)) : [];
    };
    const existed = (name: string): boolean => Object.hasOwn(before?.exports ?? {}, name);
    const gone = (view: 'symbols' | 'exports'): string[] =>
      differing(view).filter((name) => !Object.hasOwn(after?.[view] ?? {}, name));
    return {
      ...change,
      removed: [...gone('exports'), ...gone('symbols').filter((name) => name.includes('.'))],
      production: role === 'source' && !same(before?.shipped ? 'shipped' : 'code') && !isTooling(change, graph),
      role,
      project: graph.ownerOf(change.path).name,
      cosmetic: role !== 'unplaced' && same('code'),
      runtime: !isCode(change.path) || (before?.runtime ?? '') !== (after?.runtime ?? ''),
      declarations: !same('declarations'),
      declarationDigest: after?.declarations,
      barrel: after?.barrel ?? false,
      dangling: danglingImport(change, graph),
      symbols: differing('symbols'),
      changedExports: differing('exports').filter(existed),
      newExports: differing('exports').filter((name) => !existed(name)),
      syntaxError: error && {
        reason: error.excess ? `${change.path} cannot be read: ${error.message}` : `Syntax error: ${error.message}`,
        nextAction: error.excess
          ? 'Split it, or have git ignore it if a tool makes it.'
          : `Mend the syntax at ${change.path}:${error.line}.`,
        file: change.path,
        line: error.line,
      },
    };
  });
}

const TOOLING = /^(scripts?|tools|bench\w*|perf|examples?|docs?|scratch|tmp|notes|experiments?|playground|\.[\w-]+)\//;

/** Code for the people who work on a project, which its users never run. */
function isTooling({ path, status }: Change, graph: Graph): boolean {
  const { root, manifest } = graph.ownerOf(path);
  const inTooling = (file: string): boolean => TOOLING.test(file) || TOOLING.test(posix.relative(root, file));
  if (
    manifest?.entries.includes(path) ||
    graph.importersOf(path).some((file) => !inTooling(file) && !graph.isTestSide(file) && !isToolConfig(file))
  )
    return false;
  return (
    inTooling(path) || (status === 'added' && isCode(path) && folderOf(path) === root && graph.importersOf(path).length === 0)
  );
}

function danglingImport({ status, path, from }: Change, graph: Graph): Obstacle | undefined {
  const gone = status === 'deleted' ? path : from;
  for (const file of gone === undefined ? [] : graph.importersOf(gone)) {
    const link = graph.modules
      .get(file)
      ?.links.find((each) => each.unresolved && isRelative(each.specifier) && graph.named(file, each, gone!));
    if (link)
      return {
        reason: `${file} still imports '${link.specifier}', and ${gone} is gone`,
        nextAction: 'Mend the import, or restore the file.',
        file,
        line: link.line,
      };
  }
  return undefined;
}

function roleOf(path: string, graph: Graph): ChangeRole {
  if (isGuardFile(path) || isModulePolicy(path)) return 'guard';
  if (isLockfile(path)) return 'lockfile';
  if (isProse(path) && graph.importersOf(path).length === 0) return 'prose';
  if (graph.isUnplaced(path)) return 'unplaced';
  return graph.isTestSide(path) ? 'test' : 'source';
}
