// Sorts the changed files against the contract's scope.
import { posix } from 'node:path';
import type { ChangedFile, Contract, ScopeFacts } from '@oguard/model';
import { isBuiltByUnit, isOtherLockfile, isOtherManifest } from '@oguard/registry';
import { folderOf, isInside, matcher } from '@oguard/util';
import { pathsOf, type Analysis } from './analysis.ts';

/** `registers` tells a change that only lists a folder in the scope. */
export function scopeFacts(
  analysis: Analysis,
  { scope, inferred }: Contract,
  registers: (path: string, inScope: (path: string) => boolean) => boolean,
): ScopeFacts {
  const changes = analysis.changes.filter((change) => change.role !== 'guard' && change.role !== 'prose');
  const sensitive = analysis.changes
    .filter(({ role }) => role !== 'guard')
    .flatMap(pathsOf)
    .filter(matcher(scope.sensitive));
  if (scope.expected.length === 0) return { outside: [], unrelated: [], sensitive };

  const expected = matcher(scope.expected);
  const inside = changes.flatMap(pathsOf).filter(expected);
  const { graph } = analysis;
  // Where no imports are followed, whatever is built with a file uses it.
  const isInUnit = (path: string): boolean => {
    const language = graph.languageAt(path);
    return language !== undefined && isBuiltByUnit(language);
  };
  const builtOn = (paths: string[]): Set<string> =>
    graph.withDependants(paths.filter(isInUnit).map((path) => analysis.ownerOf(path)));
  const units = builtOn(inside);
  const users = new Set([
    ...analysis.dependantsOf(inside),
    ...changes.filter(({ project }) => units.has(project)).map(({ path }) => path),
  ]);
  const manifests = analysis.model.projects.map((project) => posix.join(project.root, 'package.json'));
  const isCompanion = ({ path, role }: ChangedFile): boolean => {
    if (role === 'lockfile') return manifests.some(expected) || inferred?.includes('scope') === true;
    if (isOtherLockfile(path)) return inside.some((each) => isOtherManifest(each) && isInside(each, folderOf(path)));
    // A helper or snapshot goes with the tests that use it.
    const tests = [path, path.replace(/__snapshots__\/([^/]+)\.snap$/, '$1'), ...analysis.importersOf(path)];
    return (
      path.startsWith('.changeset/') || registers(path, expected) || (role === 'test' && tests.some((test) => users.has(test)))
    );
  };
  const outside = changes
    .filter((change) => !isCompanion(change))
    .flatMap(pathsOf)
    .filter((path) => !expected(path));
  // A suggestion names a place to start from, which need not change itself.
  const isSuggested = inferred?.includes('scope') === true && outside.length > 0;
  const suggested = isSuggested ? [...graph.tree.files.keys()].filter(expected) : [];
  // No import shows which code a declaration file describes.
  if (suggested.some((path) => /\.d\.[cm]?ts$/.test(path) && scope.expected.includes(path)))
    return { outside: [], unrelated: [], sensitive };
  const linked = isSuggested ? analysis.dependantsOf(suggested) : users;
  const isAnchor = (path: string): boolean => (isSuggested ? expected(path) : inside.includes(path));
  const related = (path: string): boolean =>
    users.has(path) || linked.has(path) || [...analysis.dependantsOf([path])].some(isAnchor);
  // Leaving a scope that was only suggested is no expansion.
  return { outside: inferred?.includes('scope') ? [] : outside, unrelated: outside.filter((path) => !related(path)), sensitive };
}
