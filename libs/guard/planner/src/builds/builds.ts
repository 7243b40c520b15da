import { buildsReferences } from '@oguard/common';
import type { Command, Footprint, Project, RepositoryModel } from '@oguard/model';
import { isInside } from '@oguard/util';

/**
 * The builds that must run before a command, in order: those declared for it, and those whose output it imports.
 * `importsOf` gives the outputs that a project's own build imports. `unbuilt` have such an output, and no build.
 */
export function buildsFor(
  command: Command,
  outputs: Footprint['outputs'],
  model: RepositoryModel,
  importsOf: (project: string) => Footprint['outputs'],
): { builds: Command[]; unbuilt: Project[] } {
  const builds: Command[] = [];
  const seen = new Set<string>();
  const roots = model.projects.filter(({ root, holdsMembers }) => root === '.' || holdsMembers);
  const unbuilt = new Set<Project>();

  const visit = (needs: string[], imported: Footprint['outputs']): void => {
    const declared = needs.flatMap((id) => model.builds[id] ?? []);
    const implied = imported.flatMap(({ project: name, certain }) => {
      if (declared.some((build) => build.project === name)) return [];
      const project = model.projects.find((each) => each.name === name)!;
      const root =
        roots.find((each) => each.holdsMembers && isInside(project.root, each.root)) ?? roots.find((each) => each.root === '.')!;
      const build =
        project.commands.find(({ kind }) => kind === 'build') ??
        [...declared, ...root.commands].find(
          (each) => each.kind === 'build' && each.project === root.name && buildsReferences(each),
        );
      if (!build && certain) unbuilt.add(project);
      // A type check that is that very build needs nothing before it.
      return build && (build.line !== command.line || build.cwd !== command.cwd) ? build : [];
    });
    for (const build of [...implied, ...declared]) {
      if (seen.has(build.id)) continue;
      seen.add(build.id);
      visit(
        build.needs,
        importsOf(build.project).filter(({ project }) => project !== build.project),
      );
      builds.push(build);
    }
  };
  visit(command.needs, outputs);
  return { builds, unbuilt: [...unbuilt] };
}
