export { copyIgnored, copyTree, isCacheName } from './copies/copy.ts';
export { addIgnoredFiles, ignoredFilesOf } from './copies/ignored-files.ts';
export { ChangeStart, writtenAt } from './copies/recent.ts';
export {
  branches,
  commitsIn,
  commonAncestor,
  currentBranch,
  findRoot,
  git,
  head,
  ignoredIn,
  isAncestor,
  mergeBase,
  mergeHeads,
  pathsChangedBy,
  publishedHead,
  reflog,
  resolveRevision,
  tryGit,
} from './git.ts';
export { observerEnvironment, readLog, readObserved } from './inputs/observed.ts';
export { firstChanged, namesIn, stampFiles, stampInput, stampNames, stampPackages } from './inputs/stamps.ts';
export { commonDirOf, gitDirOf, isWorktree, siblingWorktrees, superprojectsOf, worktreeAround } from './layout.ts';
export { isLink, isPointer, isUnread, linkTarget } from './trees/blobs.ts';
export { Trees } from './trees/trees.ts';
export { holdsVerdict, mayBeVerdictFile } from './trees/verdict-files.ts';
export { hasEdits, worktreeSign, worktreeState } from './worktree.ts';
