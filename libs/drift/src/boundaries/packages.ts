import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { isRelative, packageNameOf } from '@oguard/impact';
import { baseName, folderOf, isFixture, isInside, isToolConfig, type Observation, type Suite } from '@oguard/model';
import { oldPathOf, type Diff } from '../diff.ts';
import { declaredIn } from '../policy/dependencies.ts';
import { manifestField } from '../settings/commands.ts';
import { projectsBehind, type NewImport } from './imports.ts';

const PACKAGE_NAME = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/;

const foldersAbove = (path: string): string[] => (path === '.' ? [] : [folderOf(path), ...foldersAbove(folderOf(path))]);

/** Imports of packages that no manifest above the file declares, where the change added the import or took the declaration away. */
export function undeclaredPackages(diff: Diff, added: NewImport[], suites: Suite[]): Observation[] {
  const { graph, model } = diff.analysis;
  const withdrawn = diff.changes
    .filter(({ path, status }) => baseName(path) === 'package.json' && status === 'modified')
    .flatMap(({ path }) =>
      declaredIn(diff.before(path))
        .filter((name) => !declaredIn(diff.now(path)).includes(name))
        .map((name) => ({ name, folder: folderOf(path) })),
    );
  const stranded = (withdrawn.length > 0 ? [...graph.modules] : []).flatMap(([file, { links }]) =>
    links
      .filter(
        (link) =>
          link.kind !== 'optional' &&
          withdrawn.some(({ name, folder }) => packageNameOf(link.specifier) === name && isInside(file, folder)),
      )
      .map((link) => ({ file, link })),
  );
  const isDeclared = (file: string, name: string): boolean =>
    foldersAbove(file).some((folder) => {
      const text = diff.now(posix.join(folder, 'package.json'));
      const names = declaredIn(text);
      return (
        manifestField(text, 'name') === name ||
        names.includes(name) ||
        names.includes(`@types/${name.replace(/^@(.*)\//, '$1__')}`)
      );
    });
  const isAlias = ({ file, link }: NewImport, name: string): boolean => {
    if (suites.some(({ aliases }) => aliases.some(({ pattern }) => new RegExp(pattern).test(link.specifier)))) return true;
    if (link.unresolved && !withdrawn.some((each) => each.name === name)) {
      // A bundler may give it a meaning, if it names a folder or is in use already.
      const inUse = [...graph.modules].some(
        ([other, { links }]) =>
          diff.baseline.files.has(other) &&
          !added.some((each) => each.file === other && packageNameOf(each.link.specifier) === name) &&
          links.some((each) => packageNameOf(each.specifier) === name),
      );
      return (
        inUse || [...diff.tree.files.keys()].some((path) => `/${path}`.includes(`/${name.replace(/^@/, '').split('/')[0]}/`))
      );
    }
    if (link.package !== undefined && link.files.length === 0) return false;
    // What a tsconfig maps to source needs no declaration.
    const isMember = model.projects.some(({ manifest }) => manifest?.name === name);
    const configs = foldersAbove(file).flatMap((folder) =>
      ['tsconfig.json', 'tsconfig.base.json'].map((each) => posix.join(folder, each)),
    );
    return !link.unresolved && (!isMember || diff.readAll(diff.tree, configs).some((text) => text?.includes(`"${name}`)));
  };
  const seen = new Set<string>();
  return [...added, ...stranded].flatMap((entry): Observation[] => {
    const { file, link } = entry;
    const name = packageNameOf(link.specifier);
    const identity = `undeclared ${file} ${name}`;
    if (
      isRelative(link.specifier) ||
      isBuiltin(link.specifier) ||
      !PACKAGE_NAME.test(name) ||
      isFixture(file) ||
      seen.has(identity)
    )
      return [];
    seen.add(identity);
    const manifest = foldersAbove(file)
      .map((folder) => posix.join(folder, 'package.json'))
      .find((path) => diff.tree.files.has(path));
    if (!manifest || isDeclared(file, name) || isAlias(entry, name)) return [];
    // The project's other files did the same at the baseline, so the gap is not this change's.
    const others = graph
      .filesOf(graph.ownerOf(file).name)
      .filter(
        (other) =>
          diff.baseline.files.has(other) &&
          !added.some((each) => each.file === other && packageNameOf(each.link.specifier) === name),
      );
    const movedIn = diff.changes.some(
      (change) =>
        change.path !== file &&
        graph.ownerOf(oldPathOf(change)) === graph.ownerOf(file) &&
        new RegExp(`['"]${name}['"/]`).test(diff.before(oldPathOf(change)) ?? ''),
    );
    if (
      !stranded.includes(entry) &&
      !withdrawn.some((each) => each.name === name) &&
      (movedIn || others.some((other) => graph.modules.get(other)?.links.some((each) => packageNameOf(each.specifier) === name)))
    )
      return [];
    return [
      {
        kind: 'boundary',
        identity,
        file,
        line: link.line,
        message: `${file} imports ${name}, which no manifest declares for it.`,
        evidence: `${name} is not among the dependencies of ${manifest}, or of a manifest above that.`,
      },
    ];
  });
}

/** New imports that make two projects need each other, where build outputs hide that from a look at files. */
export function projectCycles(diff: Diff, added: NewImport[]): Observation[] {
  const { graph } = diff.analysis;
  const ships = (file: string): boolean => !graph.isTestSide(file) && !isToolConfig(file);
  const isNew = (file: string, specifier: string): boolean =>
    added.some((each) => each.file === file && each.link.specifier === specifier);
  const needs = (project: string, onlyOld: boolean): Set<string> =>
    new Set(
      graph
        .filesOf(project)
        .filter(ships)
        .flatMap((file) =>
          (graph.modules.get(file)?.links ?? [])
            .filter((link) => !onlyOld || !isNew(file, link.specifier))
            .flatMap((link) => projectsBehind(diff, { file, link })),
        ),
    );
  return added
    .filter(({ file }) => ships(file) && graph.ownerOf(file) !== graph.root)
    .flatMap((entry) => {
      const from = diff.analysis.ownerOf(entry.file);
      return projectsBehind(diff, entry).flatMap((to): Observation[] => {
        const paths = new Map([[to, [from, to]]]);
        for (const [project, path] of paths)
          for (const next of needs(project, false)) if (!paths.has(next)) paths.set(next, [...path, next]);
        const cycle = paths.get(from);
        const movedIn = diff.changes.some(
          (change) =>
            diff.analysis.ownerOf(oldPathOf(change)) === from && diff.before(oldPathOf(change))?.includes(entry.link.specifier),
        );
        if (!cycle || needs(from, true).has(to) || movedIn) return [];
        return [
          {
            kind: 'boundary',
            identity: `projects ${from} ${to}`,
            file: entry.file,
            line: entry.link.line,
            message: `This import makes the projects ${from} and ${to} depend on each other.`,
            evidence: cycle.join(' -> '),
          },
        ];
      });
    });
}
