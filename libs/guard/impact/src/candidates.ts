// Picks the test commands whose runners must be asked about their tests.
import { posix } from 'node:path';
import type { Command, Mode } from '@oguard/model';
import { folderOf, isInside, isToolConfig } from '@oguard/util';
import { pathsOf, type Analysis } from './analysis.ts';
import { changeSeenFromOutside } from './end-to-end.ts';
import { isRunnerConfig } from './imports/graph.ts';
import { isRelative, stemOf } from './imports/resolver.ts';

/**
 * The test commands whose configuration must be read. Reading one starts its runner, so it is left out for
 * a project that has no way to see the change. `wanted` holds the projects that the contract or an earlier run names.
 */
export function suitesToDescribe(analysis: Analysis, wanted: string[], mode: Mode): Command[] {
  const { graph } = analysis;
  const changed = analysis.changes.filter((change) => change.role !== 'guard').flatMap(pathsOf);
  const prose = analysis.changes.some((change) => change.role === 'prose');
  const code = analysis.changes.some((change) => change.role !== 'prose' && change.role !== 'guard');
  const touched = [...changed, ...graph.dependantsOf(changed)];
  const projects = new Set([...analysis.affected, ...wanted]);
  // A runner's plugin may make a module out of prose.
  const mayHavePlugins = (project: string): boolean =>
    [project, ...graph.rootsAbove([project])].some((name) =>
      graph.filesOf(name).some((path) => isToolConfig(path) && folderOf(path) === graph.projects.get(name)!.root),
    );
  const withProse = new Set(analysis.changes.filter(({ role }) => role === 'prose').map(({ project }) => project));
  if (mode === 'final') for (const project of withProse) if (mayHavePlugins(project)) projects.add(project);

  for (const [path, module] of graph.notable()) {
    const targets = isToolConfig(path)
      ? (module.hints ?? []).map((hint) => posix.join(posix.dirname(path), hint).replace(/\/$/, ''))
      : graph.namedBy(path, module);
    const hinted = targets.some(
      (target) => target !== '.' && touched.some((file) => isInside(file, target) || stemOf(file) === stemOf(target)),
    );
    // An import that nothing here resolves may be one of the runner's aliases.
    const aliased = module.links.some(
      (link) => link.unresolved && !isRelative(link.specifier) && (code || (prose && /\.mdx?\b/.test(link.specifier))),
    );
    const readsProse = prose && module.prose !== undefined;
    if (hinted || aliased || readsProse) for (const name of graph.withDependants([graph.ownerOf(path).name])) projects.add(name);
  }
  // Runners look upwards for their config, and a shared setup file is named in ways that no scan can follow.
  const shared = touched.filter(
    (path) => isRunnerConfig(path) || (graph.isRoot(graph.ownerOf(path).name) && /setup/i.test(path)),
  );
  const roots = [...projects].map((name) => graph.projects.get(name)!.root);
  // An end-to-end test may start any project, with no import and no declared dependency.
  const mayDriveIt = ({ endToEnd }: Command): boolean =>
    endToEnd === true && mode === 'final' && changeSeenFromOutside(analysis) !== undefined;
  return [...graph.projects.values()].flatMap((project) => {
    const above = roots.some((root) => isInside(root, project.root));
    const below = shared.some((path) => !isRunnerConfig(path) || isInside(project.root, posix.dirname(path)));
    return project.commands.filter(
      (command) =>
        command.kind === 'test' && (above || below || mayDriveIt(command) || analysis.inputsChanged(command).length > 0),
    );
  });
}
