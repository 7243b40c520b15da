import { posix } from 'node:path';
import { MISSING, namesIn, stampInput, stampNames, stampPackages } from '@oguard/git';
import type { TreeId } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { memoize, isInside, parseInput } from '@oguard/util';

/** The stamps that inputs have now, or would have if the working tree held another tree's files. */
export class InputStamps {
  private readonly onDisk = memoize((input: string) => stampInput(this.repository.root, input));

  /** The paths that only one of a tree and the working tree has. */
  private readonly comeOrGone = memoize((tree: TreeId): string[] =>
    tree === this.worktree
      ? []
      : this.repository.trees
          .changes(tree, this.worktree)
          .flatMap(({ status, path, from }) => (status === 'modified' ? [] : [path, from ?? []].flat())),
  );

  /** Undefined when the list is no longer stored. */
  readonly ofPackages = memoize((list: string): string | undefined => {
    const paths = this.repository.store.records.packageFiles(list);
    return paths && stampPackages(paths);
  });

  constructor(
    private readonly repository: Repository,
    private readonly worktree: TreeId,
  ) {}

  of(input: string, tree: TreeId): string {
    const { kind, path } = parseInput(input);
    if (kind === 'load' || kind === 'read')
      return this.filesOf(tree).get(path) ?? (this.filesOf(this.worktree).has(path) ? MISSING : this.onDisk(input));
    const differing = kind === 'list' || kind === 'probe' ? this.comeOrGone(tree).filter((each) => isInside(each, path)) : [];
    if (differing.length === 0) return this.onDisk(input);
    if (kind === 'probe') return this.holds(tree, path) ? 'there' : MISSING;
    const names = new Set(differing.map((each) => posix.relative(path, each).split('/')[0]!));
    return stampNames([
      ...namesIn(posix.join(this.repository.root, path)).filter((name) => !names.has(name)),
      ...[...names].filter((name) => this.holds(tree, posix.join(path, name))),
    ]);
  }

  /** Whether git answers for an input, so that the change shows whatever happened to it. */
  isTracked(input: string): boolean {
    return this.filesOf(this.worktree).has(parseInput(input).path);
  }

  private filesOf(tree: TreeId): ReadonlyMap<string, string> {
    return this.repository.trees.list(tree).files;
  }

  private holds(tree: TreeId, path: string): boolean {
    return [...this.filesOf(tree).keys()].some((file) => isInside(file, path));
  }
}
