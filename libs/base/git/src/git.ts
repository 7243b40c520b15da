import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Baseline, TreeId } from '@oguard/model';
import { pathWithin, readText, spawnWithInput, withoutGitLocation } from '@oguard/os';
import { GuardError, shellQuote } from '@oguard/util';
import { gitDirOf, worktreeAround } from './layout.ts';

// Each of these would let git write to .git, run the user's programs, use the network, or overlook an edit.
const SETTINGS = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.checkStat=default',
  'core.trustctime=true',
  'core.safecrlf=false',
  'core.quotePath=false',
  `core.hooksPath=${process.platform === 'win32' ? 'NUL' : '/dev/null'}`,
  'status.showUntrackedFiles=normal',
  'i18n.logOutputEncoding=UTF-8',
  'index.sparse=false',
  'gc.auto=0',
];

const VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  LC_ALL: 'C',
  // A partial clone fetches what it lacks. Versions that do not know the first of these obey the second.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_LFS_SKIP_SMUDGE: '1',
  GIT_DIFF_OPTS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
};

/** For commands that read a worktree's files. */
export const worktreeSettings = (root: string, stateDir: string): string[] => [
  // Git LFS keeps a copy of each file that git looks at.
  `lfs.storage=${join(stateDir, 'lfs')}`,
  // In a repository that was moved to a case-sensitive disk, `Add.js` would hide behind `add.js`.
  ...(existsSync(join(root, '.GIT')) ? [] : ['core.ignoreCase=false']),
];

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string;
  settings?: string[];
  /** Of the input and the output. `latin1` keeps every byte of a name that is not UTF-8. */
  encoding?: 'utf8' | 'latin1';
  /** Git is stopped, and has failed, once it has printed this many bytes. */
  most?: number;
}

export function tryGit(cwd: string, args: string[], options: GitOptions = {}): { ok: boolean; stdout: Buffer; stderr: string } {
  const settings = [...SETTINGS, ...(options.settings ?? [])].flatMap((setting) => ['-c', setting]);
  const run = spawnWithInput('git', [...settings, ...args], {
    cwd,
    input: options.input === undefined ? undefined : Buffer.from(options.input, options.encoding),
    maxBuffer: options.most ?? 500 << 20,
    env: { ...withoutGitLocation(process.env), ...VARIABLES, ...options.env },
    windowsHide: true,
  });
  if (run.error && !run.pid) {
    throw new GuardError('git-missing', `Cannot run git: ${run.error.message}`, 'Install git and put it on the PATH.');
  }
  const overflowed = (run.error as NodeJS.ErrnoException | undefined)?.code === 'ENOBUFS';
  return {
    ok: run.status === 0 && !overflowed,
    stdout: run.stdout,
    stderr: overflowed ? 'it printed too much' : run.stderr.toString().trim(),
  };
}

export const notFetched = (message: string): GuardError =>
  new GuardError(
    'objects-missing',
    `This partial clone lacks content that the check needs, and the guard never fetches (${message}).`,
    'Have git fetch it by comparing with the base, then run this again: git diff --stat BASE',
  );

export function git(cwd: string, args: string[], options?: GitOptions): string {
  const run = tryGit(cwd, args, options);
  if (!run.ok && /promisor|lazy fetching/.test(run.stderr)) throw notFetched(`git ${args[0]} failed`);
  if (!run.ok)
    throw new GuardError(
      'git-failed',
      `git ${args[0]} failed: ${run.stderr}`,
      'Check that `git status` works here, then run this again.',
    );
  return run.stdout.toString(options?.encoding);
}

/** A name that was read as `latin1`, as text. */
export const decodeName = (name: string): string => Buffer.from(name, 'latin1').toString();

function ask(cwd: string, args: string[]): string | undefined {
  const run = tryGit(cwd, args);
  return run.ok ? run.stdout.toString().replace(/\n$/, '') : undefined;
}

let knownRoot: string | undefined;

export function findRoot(cwd: string): string {
  if (cwd === knownRoot) return cwd;
  const run = tryGit(cwd, ['rev-parse', '--show-toplevel']);
  if (run.ok) return (knownRoot = realpathSync(run.stdout.toString().replace(/\n$/, '')));
  if (run.stderr.includes('not a git repository')) {
    throw new GuardError(
      'no-repository',
      'This folder is not in a git repository.',
      'Run oguard inside a repository, or make one with `git init` and commit.',
    );
  }
  throw new GuardError(
    'no-repository',
    `git cannot open this repository: ${run.stderr.split('\n')[0]}`,
    'Run `git status` here and follow its advice.',
  );
}

/** HEAD is detached during a rebase, which still belongs to its branch. */
export function currentBranch(root: string): string | null {
  const rebased = (folder: string): string | undefined => readText(join(gitDirOf(root), folder, 'head-name'));
  const ref = ask(root, ['symbolic-ref', '--quiet', 'HEAD']) ?? rebased('rebase-merge') ?? rebased('rebase-apply');
  return /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1] ?? null;
}

/** The commits that a merge under way is taking in. */
export const mergeHeads = (root: string): string[] => readText(join(gitDirOf(root), 'MERGE_HEAD'))?.match(/^\w+/gm) ?? [];

export const branches = (root: string): string[] =>
  git(root, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']).split('\n').filter(Boolean);

const isShallow = (root: string): boolean => ask(root, ['rev-parse', '--is-shallow-repository']) === 'true';

function lookUp(root: string, revision: string): Baseline | undefined {
  if (revision === 'HEAD') {
    // It is asked for in every check, and one process can give both.
    const [commit, tree] = ask(root, ['rev-parse', 'HEAD^{commit}', 'HEAD^{tree}', '--'])?.split('\n') ?? [];
    return commit ? { commit, tree: tree as TreeId } : undefined;
  }
  const commit = revision.startsWith('-') ? undefined : ask(root, ['rev-parse', '--quiet', '--verify', `${revision}^{commit}`]);
  return commit ? { commit, tree: git(root, ['rev-parse', `${commit}^{tree}`]).trim() as TreeId } : undefined;
}

export function head(root: string): Baseline {
  const found = lookUp(root, 'HEAD');
  if (found) return found;
  throw new GuardError(
    'no-commit',
    'This repository has no commit yet, so there is no baseline to compare with.',
    'Make a first commit: git add -A && git commit -m "Initial commit"',
  );
}

/** HEAD, if a remote is known to have it. */
export const publishedHead = (root: string): Baseline | undefined =>
  ask(root, ['for-each-ref', '--count=1', '--contains=HEAD', 'refs/remotes']) ? lookUp(root, 'HEAD') : undefined;

export function resolveRevision(root: string, revision: string): Baseline {
  const found = lookUp(root, revision);
  if (found) return found;
  head(root);
  throw new GuardError('unknown-revision', `Unknown revision: ${revision}`, fetchAdvice(root, revision));
}

function fetchAdvice(root: string, revision: string): string {
  const remotes = (ask(root, ['remote']) ?? '').split('\n').filter(Boolean);
  const named = remotes.find((name) => revision.startsWith(`${name}/`));
  const remote = named ?? (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (remote === undefined) return 'Name a branch, tag or commit of this repository: `git log --oneline --all` lists them.';
  const fetch = `git fetch${isShallow(root) ? ' --unshallow' : ''} ${shellQuote(remote)}`;
  if (/[~^]/.test(revision) || /^[0-9a-f]{7,39}$/.test(revision)) return `Check the spelling, or fetch it: ${fetch}`;
  const branch = named ? revision.slice(named.length + 1) : revision;
  const refspec = /^[0-9a-f]{40,}$/.test(revision) ? revision : `${branch}:${named ? `refs/remotes/${revision}` : branch}`;
  return `Check the spelling, or fetch it: ${fetch} ${shellQuote(refspec)}`;
}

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

export function trackedAmong(root: string, paths: string[]): Set<string> {
  const tracked = new Set(paths.length > 0 ? git(root, ['ls-files', '-z', '--recurse-submodules']).split('\0') : []);
  return new Set(paths.filter((path) => tracked.has(path)));
}

/** Ignored files and folders directly below a folder's tracked content. Folders end in a slash. */
export function ignoredIn(root: string, folder: string): string[] {
  // The folder may be in a submodule, which alone knows what it ignores.
  const owner = pathWithin(root, worktreeAround(join(root, folder)) ?? root) ?? '.';
  const args = ['--literal-pathspecs', 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--'];
  return git(join(root, owner), [...args, posix.relative(owner, folder) || '.'])
    .split('\0')
    .filter(Boolean)
    .map((path) => posix.join(owner, path));
}
