// Finds imports of packages that no manifest above the file declares.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { isRelative, packageNameOf } from '@oguard/impact';
import type { Observation, Suite } from '@oguard/model';
import { baseName, folderOf, foldersUpFrom, groupBy, isFixture, isInside, memoize, unique } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { declaredIn } from '../policy/dependencies.ts';
import { manifestField } from '../settings/commands.ts';
import type { NewImport } from './imports.ts';

const PACKAGE_NAME = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/;
const QUOTED_NAME = /(?<=['"])(@[\w.-]+\/)?[\w.-]+(?=['"/])/g;

/** The paths that a file of this name would have in each folder above a file. */
const pathsAbove = (file: string, name: string): string[] =>
  foldersUpFrom(folderOf(file)).map((folder) => posix.join(folder, name));

/** Only where the change added the import, or took the declaration away. */
export function undeclaredPackages(diff: Diff, added: NewImport[], suites: Suite[]): Observation[] {
  const packages = new PackageUse(diff, added, suites);
  const seen = new Set<string>();
  const found: Observation[] = [];
  for (const entry of [...added, ...packages.importsOfWithdrawn()]) {
    const { file, link } = entry;
    const name = packageNameOf(link.specifier);
    const identity = `undeclared ${file} ${name}`;
    const isPackage = !isRelative(link.specifier) && !isBuiltin(link.specifier) && PACKAGE_NAME.test(name);
    if (!isPackage || isFixture(file) || seen.has(identity)) continue;
    seen.add(identity);
    const manifest = pathsAbove(file, 'package.json').find((path) => diff.tree.files.has(path));
    if (!manifest || packages.isDeclared(file, name) || packages.isAlias(entry, name) || packages.isOldGap(file, name)) continue;
    found.push({
      kind: 'boundary',
      identity,
      file,
      line: link.line,
      message: `${file} imports ${name}, which no manifest declares for it.`,
      evidence: `${name} is not among the dependencies of ${manifest}, or of a manifest above that.`,
    });
  }
  return found;
}

/** What the repository declares and uses. Most changes add no undeclared import, so the costly answers wait until they are asked for. */
class PackageUse {
  /** By package, the folders whose manifests no longer declare it. */
  private readonly withdrawn: Map<string, { folder: string }[]>;
  private oldUsers: Map<string, { file: string }[]> | undefined;
  private folderNames: Set<string> | undefined;

  private readonly manifestAt = memoize((path: string) => ({
    name: manifestField(this.diff.now(path), 'name'),
    declared: new Set(declaredIn(this.diff.now(path))),
  }));

  /** By name, the changed files of a project whose old text had it in quotes. */
  private readonly quotedBefore = memoize((project: string) => {
    const { diff } = this;
    const quotes = diff.changes
      .filter((change) => diff.analysis.ownerOf(oldPathOf(change)) === project)
      .flatMap((change) =>
        unique(diff.before(oldPathOf(change))?.match(QUOTED_NAME) ?? []).map((name) => ({ name, file: change.path })),
      );
    return groupBy(quotes, ({ name }) => name);
  });

  constructor(
    private readonly diff: Diff,
    private readonly added: NewImport[],
    private readonly suites: Suite[],
  ) {
    const withdrawals = diff.changes
      .filter(({ path, status }) => baseName(path) === 'package.json' && status === 'modified')
      .flatMap(({ path }) =>
        declaredIn(diff.before(path))
          .filter((name) => !this.manifestAt(path).declared.has(name))
          .map((name) => ({ name, folder: folderOf(path) })),
      );
    this.withdrawn = groupBy(withdrawals, ({ name }) => name);
  }

  /** The imports, new or old, of packages whose declaration the change took away. */
  importsOfWithdrawn(): NewImport[] {
    if (this.withdrawn.size === 0) return [];
    const isWithdrawn = ({ file, link }: NewImport): boolean | undefined =>
      link.kind !== 'optional' && this.withdrawn.get(packageNameOf(link.specifier))?.some(({ folder }) => isInside(file, folder));
    return [...this.diff.analysis.graph.modules].flatMap(([file, { links }]) =>
      links.map((link) => ({ file, link })).filter(isWithdrawn),
    );
  }

  isDeclared(file: string, name: string): boolean {
    const types = `@types/${name.replace(/^@(.*)\//, '$1__')}`;
    return pathsAbove(file, 'package.json').some((path) => {
      const manifest = this.manifestAt(path);
      return manifest.name === name || manifest.declared.has(name) || manifest.declared.has(types);
    });
  }

  /** Whether a runner, a bundler or a tsconfig gives the name a meaning of its own. */
  isAlias({ file, link }: NewImport, name: string): boolean {
    const { diff } = this;
    if (this.suites.some(({ aliases }) => aliases.some(({ pattern }) => new RegExp(pattern).test(link.specifier)))) return true;
    if (link.unresolved) {
      // A bundler's config is not read, so a name is taken for its alias if it is in use already or names a folder.
      return !this.withdrawn.has(name) && (this.oldUsersOf(name).length > 0 || this.namesFolder(name));
    }
    if (link.package !== undefined && link.files.length === 0) return false;
    // What a tsconfig maps to source needs no declaration.
    if (!diff.analysis.model.projects.some(({ manifest }) => manifest?.name === name)) return true;
    const configs = [...pathsAbove(file, 'tsconfig.json'), ...pathsAbove(file, 'tsconfig.base.json')];
    return diff.readAll(diff.tree, configs).some((text) => text?.includes(`"${name}`));
  }

  /** Whether the project's other files used the package undeclared at the baseline, so that this change is not to blame. */
  isOldGap(file: string, name: string): boolean {
    if (this.withdrawn.has(name)) return false;
    const { analysis } = this.diff;
    const project = analysis.ownerOf(file);
    if (this.oldUsersOf(name).some((user) => analysis.ownerOf(user.file) === project)) return true;
    return (this.quotedBefore(project).get(name) ?? []).some((user) => user.file !== file);
  }

  private oldUsersOf(name: string): { file: string }[] {
    this.oldUsers ??= usersAtBaseline(this.diff, this.added);
    return this.oldUsers.get(name) ?? [];
  }

  private namesFolder(name: string): boolean {
    this.folderNames ??= new Set([...this.diff.tree.files.keys()].flatMap((path) => path.split('/').slice(0, -1)));
    return this.folderNames.has(name.replace(/^@/, '').split('/')[0]!);
  }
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
