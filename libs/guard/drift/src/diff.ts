// The text of a change, with helpers for comparing its two sides.
import type { Trees } from '@oguard/git';
import type { Analysis } from '@oguard/impact';
import type { ChangedFile, Tree } from '@oguard/model';
import { folderOf, groupBy } from '@oguard/util';

const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|pdf|woff2?|[ot]tf|eot|mp[34]|webm|zip|gz|tgz|br|wasm|node|lockb)$/i;

export interface Line {
  line: number;
  text: string;
}

export const oldPathOf = (change: ChangedFile): string => change.from ?? change.path;

/** Whether a file lies directly in the repository's root, or in that of a workspace below it. */
export function isAtRoot({ analysis: { graph } }: Diff, path: string): boolean {
  const { name, root } = graph.ownerOf(path);
  return graph.isRoot(name) && folderOf(path) === root;
}

export const linesOf = (text: string): Line[] => text.split(/\r?\n/).map((each, index) => ({ line: index + 1, text: each }));

export class Diff {
  readonly changes: ChangedFile[];
  readonly tree: Tree;
  private readonly texts = new Map<string, string>();

  constructor(
    readonly analysis: Analysis,
    readonly baseline: Tree,
    /** Where the new tree is on disk, with the installed packages. */
    readonly dir: string,
    private readonly trees: Trees,
    /** Changes that others made, and that this one only takes in. */
    isTakenIn: (change: ChangedFile) => boolean = () => false,
  ) {
    this.changes = analysis.changes.filter((change) => !isTakenIn(change));
    this.tree = analysis.graph.tree;
    // Each read starts git, so all that changed is read at once.
    const text = this.changes.filter(({ path }) => !MEDIA.test(path));
    this.load(text.flatMap((change) => [this.tree.files.get(change.path), baseline.files.get(oldPathOf(change))]));
  }

  /** Undefined when there is no such file. */
  now(path: string): string | undefined {
    return this.readAll(this.tree, [path])[0];
  }

  before(path: string): string | undefined {
    return this.readAll(this.baseline, [path])[0];
  }

  /** A binary file reads as empty. */
  readAll(tree: Tree, paths: string[]): (string | undefined)[] {
    const blobs = paths.map((path) => tree.files.get(path));
    this.load(blobs.filter((_, index) => !MEDIA.test(paths[index]!)));
    return blobs.map((blob) => blob && (this.texts.get(blob) ?? ''));
  }

  /** Today's files that have a line which matches an extended regular expression. */
  filesMatching(pattern: string): string[] {
    return this.trees.matching(this.tree.id, pattern, []);
  }

  /** The changes that are not the guard's own files. */
  get work(): ChangedFile[] {
    return this.changes.filter(({ role }) => role !== 'guard');
  }

  addedLines(change: ChangedFile): Line[] {
    const lines = linesOf(this.now(change.path) ?? '');
    if (change.changedLines > 0) return change.added.flatMap(([first, last]) => lines.slice(first - 1, last));
    // Git gives no lines for UTF-16, or for a file that `.gitattributes` marks as binary.
    const old = new Set((this.before(oldPathOf(change)) ?? '').split(/\r?\n/));
    return lines.filter(({ text }) => !old.has(text));
  }

  private load(blobs: (string | undefined)[]): void {
    const wanted = [...new Set(blobs)].filter((blob) => blob !== undefined && !this.texts.has(blob)) as string[];
    this.trees.readBlobs(wanted).forEach((text, index) => this.texts.set(wanted[index]!, text.includes('\0') ? '' : text));
  }
}

/** The items that no old one accounts for. Each key is tried on all of them before the next, looser one. */
export function netOfMoves<T>(now: T[], old: T[], ...keys: ((item: T) => string)[]): T[] {
  const unused = new Set(old);
  let unmatched = now;
  for (const keyOf of keys) {
    const pools = groupBy(unused, keyOf);
    const stillUnmatched: T[] = [];
    for (const item of unmatched) {
      const match = pools.get(keyOf(item))?.pop();
      if (match === undefined) stillUnmatched.push(item);
      else unused.delete(match);
    }
    unmatched = stillUnmatched;
  }
  return unmatched;
}

/** Identities for items that may be alike in all else. */
export function numbered<T>(items: T[], keyOf: (item: T) => string): (T & { identity: string })[] {
  const counts = new Map<string, number>();
  return items.map((item) => {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return { ...item, identity: `${key} ${counts.get(key)}` };
  });
}
