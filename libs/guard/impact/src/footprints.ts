// Turns what some files reach into all that a check of them can read.
import type { Footprint } from '@oguard/model';
import { baseName, getOrInsert, isProse, unique } from '@oguard/util';
import type { Graph } from './imports/graph.ts';
import { isNamedIn, type Reach } from './imports/reach.ts';
import { isRelative } from './imports/resolver.ts';

/** What a check may read beside its imports: little, the projects that it depends on, or every project. */
type Breadth = 'imports' | 'dependencies' | 'everything';

/** Files that many checks have in common. */
interface Surroundings {
  files: ReadonlySet<string>;
  /** Those with some further files, by the further ones. */
  lists: Map<string, string[]>;
}

export class Footprints {
  private readonly surroundings = new Map<string, Surroundings>();

  /** `changed` holds the paths that the change touches, those that are gone included. */
  constructor(
    private readonly graph: Graph,
    private readonly changed: ReadonlySet<string>,
  ) {}

  /** With `blind`, the check may read any file of the projects that it depends on. */
  of(project: string, reach: Reach, blind: boolean): Footprint {
    const isLost = reach.unresolved.some(({ specifier }) => !isRelative(specifier));
    const breadth = isLost ? 'everything' : blind ? 'dependencies' : 'imports';
    const reads = reach.opaque ? [...reach.prose] : [];
    const around = getOrInsert(this.surroundings, JSON.stringify([project, breadth, reads, [...reach.named]]), () => ({
      files: new Set(this.filesAround(project, breadth, reach)),
      lists: new Map(),
    }));
    return {
      ...(breadth === 'imports' ? { files: unique([...reach.files.keys(), ...around.files]) } : this.sharing(around, reach)),
      ignored: [...reach.ignored],
      missing: [...reach.missing].toSorted(),
      outputs: [...reach.outputs].map(([name, certain]) => ({ project: name, certain })),
      opaque: reach.opaque !== undefined,
      variables: [...reach.variables].toSorted(),
      opensUnseen: reach.opensUnseen,
    };
  }

  /** It reaches the file system, and names the file, its extension, or lists folders of the file's project. */
  readsProse(project: string, reach: Reach, path: string): boolean {
    if (!reach.opaque) return false;
    const own = this.graph.ownerOf(path).name === project;
    return [...reach.prose].some((name) =>
      name === '*' ? own : name.startsWith('.') ? path.endsWith(name) : baseName(path).endsWith(name),
    );
  }

  /** Thousands of tests may each see thousands of files. They get the very same list, so that it is worked through once. */
  private sharing({ files, lists }: Surroundings, reach: Reach): Pick<Footprint, 'files' | 'absent'> {
    const [further, absent]: [string[], string[]] = [[], []];
    for (const path of reach.files.keys())
      if (!files.has(path)) (this.graph.tree.files.has(path) || this.changed.has(path) ? further : absent).push(path);
    return { files: getOrInsert(lists, further.join('\0'), () => [...further, ...files]), absent };
  }

  private filesAround(project: string, breadth: Breadth, reach: Reach): string[] {
    const { graph } = this;
    const needed = graph.withDependencies([project]);
    const near = [...needed, ...graph.rootsAbove(needed)];
    const seenWhole = {
      imports: () => graph.withDependencies(graph.implicitDependenciesOf(project)),
      // What the root can read includes every project below it.
      dependencies: () => unique([...near, ...graph.heldBy(project)]),
      everything: () => graph.projects.keys(),
    }[breadth]();
    const isRead = (path: string): boolean => isNamedIn(reach, path) || (isProse(path) && this.readsProse(project, reach, path));
    const namesFiles = reach.named.size > 0 || (reach.opaque !== undefined && reach.prose.size > 0);
    return [
      ...[...seenWhole].flatMap((name) => graph.filesOf(name)).filter((path) => !isProse(path)),
      ...unique(near).flatMap((name) => graph.unplacedIn(name)),
      ...(namesFiles ? [...graph.tree.files.keys()].filter(isRead) : []),
    ];
  }
}
