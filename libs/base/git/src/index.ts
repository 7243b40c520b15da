export { ChangeStart, writtenAt } from './copies/change-start.ts';
export { copyIgnored, copyTree, isCacheName } from './copies/copy.ts';
export { addIgnoredFiles, ignoredFilesOf } from './copies/ignored-files.ts';
export { observerEnvironment, readLog, readObserved } from './inputs/observed.ts';
export { firstChanged, MISSING, namesIn, stampFiles, stampInput, stampNames, stampPackages, UNSTEADY } from './inputs/stamps.ts';
export { ignoredIn } from './repository/file-lists.ts';
export {
  branches,
  commitsIn,
  commonAncestor,
  currentBranch,
  isAncestor,
  mergeBase,
  mergeHeads,
  pathsChangedBy,
  reflog,
} from './repository/history.ts';
export { commonDirOf, gitDirOf, isWorktree, siblingWorktrees, superprojectsOf, worktreeAround } from './repository/layout.ts';
export { committedText, head, lookUp, publishedHead, resolveRevision } from './repository/revisions.ts';
export { findRoot } from './repository/root.ts';
export { hasEdits, worktreeSign, worktreeState } from './repository/status.ts';
export { git, tryGit } from './run-git.ts';
export { HUGE_FILE, isLink, isPointer, isUnread, LFS_POINTER, linkTarget } from './trees/blobs.ts';
export { Trees } from './trees/trees.ts';
export { holdsVerdict, mayBeVerdictFile } from './trees/verdict-files.ts';
export { readWithin, versionedFiles, type LineEdit, type VersionedFile } from './trees/versions.ts';
