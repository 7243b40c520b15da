// Two versions of some modules: what changed between them, and what each declaration uses.
import { getOrInsert } from '@oguard/util';
import { ModuleOutline, type Declared, type Imported } from './declarations.ts';

/** A file in which the versions differ. Either side may lack it. */
export interface FileVersions {
  path: string;
  oldPath: string;
  before: string | undefined;
}

/** Today's production code. */
export interface Sources {
  read(path: string): string | undefined;
  importersOf(path: string): string[];
  /** The files of the repository that an import leads to. */
  leadsTo(from: string, specifier: string): string[];
}

const MOST_USED = 200;
const MOST_FILES_READ = 150;

export class Versions {
  /** Today's declarations whose code differs, or is new. */
  readonly changed: Declared[];
  readonly olds: Map<string, ModuleOutline>;
  private readonly outlines = new Map<string, ModuleOutline>();
  private readonly uses = new Map<Declared, Declared[]>();

  constructor(
    private readonly sources: Sources,
    files: FileVersions[],
  ) {
    this.olds = new Map(files.map(({ path, oldPath, before = '' }) => [path, new ModuleOutline(oldPath, before)]));
    this.changed = files.flatMap(({ path }) =>
      this.now(path).declared.filter(({ name, digest }) => this.before(path).named(name)?.digest !== digest),
    );
  }

  now(path: string): ModuleOutline {
    return getOrInsert(this.outlines, path, () => new ModuleOutline(path, this.sources.read(path) ?? ''));
  }

  /** By today's path. */
  before(path: string): ModuleOutline {
    return this.olds.get(path) ?? this.now(path);
  }

  /** A declaration and all that it uses, the nearest first. It may hold more than it must. */
  usedBy(start: Declared): Declared[] {
    return closureOf(start, (each) => this.directlyUsedBy(each));
  }

  directlyUsedBy(user: Declared): Declared[] {
    return getOrInsert(this.uses, user, () => {
      const outline = this.now(user.path);
      const imported = [...user.names].flatMap((name) => outline.imports.get(name) ?? []);
      return [...usedInFile(outline, user), ...imported.flatMap((each) => this.follow(user.path, each, user, new Set()))];
    });
  }

  /** The same for the old version, whose imports are known only by their names. */
  usedBefore(start: Declared): Declared[] {
    const olds = [...this.olds.values()];
    return closureOf(start, (user) => {
      const outline = olds.find(({ declared }) => declared.includes(user)) ?? this.now(user.path);
      const imported = new Set([...user.names].flatMap((name) => outline.imports.get(name)?.name ?? []));
      const isImported = ({ exported = '' }: Declared): boolean => imported.has(exported) || user.properties.has(exported);
      return [...usedInFile(outline, user), ...olds.flatMap(({ declared }) => declared.filter(isImported))];
    });
  }

  private follow(from: string, { specifier, name }: Imported, user: Declared, seen: Set<string>): Declared[] {
    return this.sources.leadsTo(from, specifier).flatMap((path) => {
      if (seen.has(path + name) || (!this.outlines.has(path) && this.outlines.size >= MOST_FILES_READ)) return [];
      seen.add(path + name);
      const isWanted = (exported: string | undefined): boolean =>
        exported === name || exported === '*' || (/^(\*|default)$/.test(name) && user.properties.has(exported ?? ''));
      const { declared, passedOn } = this.now(path);
      const own = declared.filter(({ exported }) => isWanted(exported));
      if (own.some(({ exported }) => exported === name)) return own;
      const further = passedOn.filter(({ exported }) => isWanted(exported));
      return [
        ...own,
        ...further.flatMap((each) => this.follow(path, each.exported === '*' ? { ...each, name } : each, user, seen)),
      ];
    });
  }
}

function usedInFile({ declared }: ModuleOutline, user: Declared): Declared[] {
  return declared.filter((each) => {
    if (each === user) return false;
    if (each.owner) return each.owner === user || (each.owner === user.owner && user.properties.has(each.key!));
    // The members of an object may read its other fields through `this`.
    if (each === user.owner && user.kind === undefined) return true;
    return each.local ? user.names.has(each.local) : user.properties.has(each.exported ?? '');
  });
}

function closureOf(start: Declared, next: (each: Declared) => Declared[]): Declared[] {
  const found = new Set([start]);
  for (const each of found) if (found.size < MOST_USED) for (const used of next(each)) found.add(used);
  return [...found];
}
