import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { isRelative, packageNameOf } from '@oguard/impact';
import type { Observation, Suite } from '@oguard/model';
import { baseName, memoize, folderOf, foldersUpFrom, groupBy, isFixture, isInside, isToolConfig, unique } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { declaredIn } from '../policy/dependencies.ts';
import { manifestField } from '../settings/commands.ts';
import { projectsBehind, type NewImport } from './imports.ts';

const PACKAGE_NAME = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/;

const foldersAbove = (path: string): string[] => foldersUpFrom(folderOf(path));

/** Imports of packages that no manifest above the file declares, where the change added the import or took the declaration away. */
export function undeclaredPackages(diff: Diff, added: NewImport[], suites: Suite[]): Observation[] {
  const { graph, model } = diff.analysis;
  const namesIn = memoize((manifest: string) => ({
    own: manifestField(diff.now(manifest), 'name'),
    declared: new Set(declaredIn(diff.now(manifest))),
  }));
  const withdrawn = diff.changes
    .filter(({ path, status }) => baseName(path) === 'package.json' && status === 'modified')
    .flatMap(({ path }) =>
      declaredIn(diff.before(path))
        .filter((name) => !namesIn(path).declared.has(name))
        .map((name) => ({ name, folder: folderOf(path) })),
    );
  const withdrawnFrom = groupBy(withdrawn, ({ name }) => name);
  const stranded = (withdrawn.length > 0 ? [...graph.modules] : []).flatMap(([file, { links }]) =>
    links
      .filter(
        (link) =>
          link.kind !== 'optional' &&
          withdrawnFrom.get(packageNameOf(link.specifier))?.some(({ folder }) => isInside(file, folder)),
      )
      .map((link) => ({ file, link })),
  );
  const isDeclared = (file: string, name: string): boolean =>
    foldersAbove(file).some((folder) => {
      const { own, declared } = namesIn(posix.join(folder, 'package.json'));
      return own === name || declared.has(name) || declared.has(`@types/${name.replace(/^@(.*)\//, '$1__')}`);
    });
  // Most changes add no undeclared import, and pay for neither of these.
  let oldUsers: ReturnType<typeof usersAtBaseline> | undefined;
  const usersOf = (name: string): { file: string }[] => (oldUsers ??= usersAtBaseline(diff, added)).get(name) ?? [];
  let folderNames: Set<string> | undefined;
  const namesFolder = (name: string): boolean =>
    (folderNames ??= new Set([...diff.tree.files.keys()].flatMap((path) => path.split('/').slice(0, -1)))).has(name);
  const quotedBefore = memoize((project: string) =>
    groupBy(
      diff.changes
        .filter((change) => graph.ownerOf(oldPathOf(change)).name === project)
        .flatMap((change) =>
          unique(diff.before(oldPathOf(change))?.match(/(?<=['"])(@[\w.-]+\/)?[\w.-]+(?=['"/])/g) ?? []).map((name) => ({
            name,
            change,
          })),
        ),
      ({ name }) => name,
    ),
  );
  const isAlias = ({ file, link }: NewImport, name: string): boolean => {
    if (suites.some(({ aliases }) => aliases.some(({ pattern }) => new RegExp(pattern).test(link.specifier)))) return true;
    // A bundler may give it a meaning, if it names a folder or is in use already.
    if (link.unresolved && !withdrawnFrom.has(name))
      return usersOf(name).length > 0 || namesFolder(name.replace(/^@/, '').split('/')[0]!);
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
    const project = graph.ownerOf(file).name;
    const isOldGap =
      !withdrawnFrom.has(name) &&
      (usersOf(name).some((user) => graph.ownerOf(user.file).name === project) ||
        quotedBefore(project)
          .get(name)
          ?.some(({ change }) => change.path !== file));
    if (isOldGap) return [];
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

/** By package, the files that the baseline has and whose import of it is not new. */
function usersAtBaseline(diff: Diff, added: NewImport[]): Map<string, { file: string }[]> {
  const fresh = new Set(added.map(({ file, link }) => `${file} ${packageNameOf(link.specifier)}`));
  const uses = [...diff.analysis.graph.modules].flatMap(([file, { links }]) =>
    diff.baseline.files.has(file) ? links.map(({ specifier }) => ({ file, name: packageNameOf(specifier) })) : [],
  );
  return groupBy(
    uses.filter(({ file, name }) => !fresh.has(`${file} ${name}`)),
    ({ name }) => name,
  );
}

/** New imports that make two projects need each other, where build outputs hide that from a look at files. */
export function projectCycles(diff: Diff, added: NewImport[]): Observation[] {
  const { graph } = diff.analysis;
  const ships = (file: string): boolean => !graph.isTestSide(file) && !isToolConfig(file);
  const fresh = new Set(added.map(({ file, link }) => `${file}\0${link.specifier}`));
  const isNew = (file: string, specifier: string): boolean => fresh.has(`${file}\0${specifier}`);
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
  const [needsNow, needed] = [
    memoize((project: string) => needs(project, false)),
    memoize((project: string) => needs(project, true)),
  ];
  return added
    .filter(({ file }) => ships(file) && !graph.isRoot(graph.ownerOf(file).name))
    .flatMap((entry) => {
      const from = diff.analysis.ownerOf(entry.file);
      return projectsBehind(diff, entry).flatMap((to): Observation[] => {
        const paths = new Map([[to, [from, to]]]);
        for (const [project, path] of paths)
          for (const next of needsNow(project)) if (!paths.has(next)) paths.set(next, [...path, next]);
        const cycle = paths.get(from);
        if (!cycle || needed(from).has(to)) return [];
        const movedIn = diff.changes.some(
          (change) =>
            diff.analysis.ownerOf(oldPathOf(change)) === from && diff.before(oldPathOf(change))?.includes(entry.link.specifier),
        );
        if (movedIn) return [];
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
