import { join } from 'node:path';
import { commonAncestor, publishedHead, resolveRevision, type Trees } from '@oguard/git';
import type { Tree } from '@oguard/model';

/** Tells the files that are just as others committed them: in the commits being merged, or in a submodule's upstream. */
export function takenIn(trees: Trees, subject: Tree, merging: string[]): (path: string) => boolean {
  const merged = merging.map((commit) => ({
    theirs: trees.list(resolveRevision(trees.root, commit).tree).files,
    fork: trees.list(commonAncestor(trees.root, 'HEAD', commit)?.tree ?? trees.empty()).files,
  }));
  const submodules = [...trees.seen.trees.keys()].filter(Boolean);
  const upstreams = new Map<string, Tree | undefined>();
  return (path) => {
    const blob = subject.files.get(path);
    if (merged.some(({ theirs, fork }) => theirs.get(path) === blob && fork.get(path) !== blob)) return true;
    const folder = submodules.findLast((each) => path.startsWith(`${each}/`));
    if (folder === undefined) return false;
    if (!upstreams.has(folder)) {
      const published = publishedHead(join(trees.root, folder));
      upstreams.set(folder, published && trees.list(published.tree));
    }
    const upstream = upstreams.get(folder);
    return upstream !== undefined && upstream.files.get(path.slice(folder.length + 1)) === blob;
  };
}
