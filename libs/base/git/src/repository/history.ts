// Questions about branches and commits.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Baseline } from '@oguard/model';
import { readText } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { ask, git, tryGit } from '../run-git.ts';
import { commonDirOf, gitDirOf, plainHead } from './layout.ts';
import { head, isShallow, lookUp, resolveRevision } from './revisions.ts';

/** HEAD is detached during a rebase, which still belongs to its branch. */
export function currentBranch(root: string): string | null {
  const rebased = (folder: string): string | undefined => readText(join(gitDirOf(root), folder, 'head-name'));
  const plain = plainHead(root);
  const attached = plain ? plain.ref : ask(root, ['symbolic-ref', '--quiet', 'HEAD']);
  const ref = attached ?? rebased('rebase-merge') ?? rebased('rebase-apply');
  return /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1] ?? null;
}

/** The commits that a merge under way is taking in. */
export const mergeHeads = (root: string): string[] => readText(join(gitDirOf(root), 'MERGE_HEAD'))?.match(/^\w+/gm) ?? [];

export const branches = (root: string): string[] =>
  git(root, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']).split('\n').filter(Boolean);

/** With several others, it is that of the first and a merge of them. */
export function commonAncestor(root: string, one: string, ...others: string[]): Baseline | undefined {
  const common = ask(root, ['merge-base', one, ...others]);
  return common ? lookUp(root, common) : undefined;
}

/** The history of some commits, less that of others. Children come before their parents. */
export const commitsIn = (root: string, tips: string[], without: string[]): string[] =>
  (ask(root, ['rev-list', '--topo-order', ...tips, '--not', ...without, '--']) ?? '').split('\n').filter(Boolean);

export const pathsChangedBy = (root: string, commits: string[]): string[] =>
  git(root, ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-commit-id'], {
    input: commits.map((commit) => `${commit}\n`).join(''),
  })
    .split('\0')
    .filter(Boolean);

/** Where HEAD's history left that of a revision. */
export function mergeBase(root: string, revision: string): Baseline {
  const common = commonAncestor(root, resolveRevision(root, revision).commit, head(root).commit, ...mergeHeads(root));
  if (common) return common;
  const advice = isShallow(root)
    ? 'Fetch the history between them: git fetch --unshallow'
    : 'Name a base that this branch was made from.';
  throw new GuardError('no-merge-base', `HEAD and ${revision} have no common ancestor here.`, advice);
}

export const isAncestor = (root: string, ancestor: string, commit: string): boolean =>
  tryGit(root, ['merge-base', '--is-ancestor', ancestor, commit]).ok;

/** A ref's reflog, newest first, with times in seconds. */
export function reflog(root: string, ref: string): { commit: string; time: number; subject: string }[] {
  const logs = [join('logs', ref), 'reftable'].map((name) => join(commonDirOf(root), name));
  if (ref === 'refs/stash' && !logs.some((path) => existsSync(path))) return [];
  const lines =
    ask(root, [
      'log',
      '--walk-reflogs',
      '--no-show-signature',
      '--max-count=1000',
      '--date=unix',
      '--format=%H %gd %gs',
      ref,
      '--',
    ]) ?? '';
  return [...lines.matchAll(/^(\w+) \S*@\{(\d+)\} (.*)$/gm)].map((match) => ({
    commit: match[1]!,
    time: Number(match[2]),
    subject: match[3]!,
  }));
}
