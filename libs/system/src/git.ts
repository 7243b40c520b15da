import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { GuardError, shellQuote, type Baseline, type TreeId } from '@oguard/model';

// Each of these would let git write to .git, run the user's programs, or overlook an edit.
const SETTINGS = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.checkStat=default',
  'core.trustctime=true',
  'core.safecrlf=false',
  'core.quotePath=false',
  'core.hooksPath=/dev/null',
  'index.sparse=false',
  'gc.auto=0',
].flatMap((setting) => ['-c', setting]);

/** The environment without what git sets for its hooks, which would point a child at the wrong repository or index. */
export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const located = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !located.test(name)));
}

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string;
}

export function tryGit(cwd: string, args: string[], options: GitOptions = {}): { ok: boolean; stdout: Buffer; stderr: string } {
  const run = spawnSync('git', [...SETTINGS, ...args], {
    cwd,
    input: options.input,
    maxBuffer: 1 << 30,
    env: { ...withoutGitLocation(process.env), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C', ...options.env },
  });
  if (run.error && run.status === null) {
    throw new GuardError('git-missing', `Cannot run git: ${run.error.message}`, 'Install git and put it on the PATH.');
  }
  return { ok: run.status === 0, stdout: run.stdout, stderr: run.stderr.toString().trim() };
}

export function git(cwd: string, args: string[], options?: GitOptions): string {
  const run = tryGit(cwd, args, options);
  if (!run.ok)
    throw new GuardError(
      'git-failed',
      `git ${args[0]} failed: ${run.stderr}`,
      'Check that `git status` works here, then run this again.',
    );
  return run.stdout.toString();
}

function ask(cwd: string, args: string[]): string | undefined {
  const run = tryGit(cwd, args);
  return run.ok ? run.stdout.toString().replace(/\n$/, '') : undefined;
}

export function findRoot(cwd: string): string {
  const run = tryGit(cwd, ['rev-parse', '--show-toplevel']);
  if (run.ok) return realpathSync(run.stdout.toString().replace(/\n$/, ''));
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

export const currentBranch = (root: string): string | null => ask(root, ['symbolic-ref', '--quiet', '--short', 'HEAD']) ?? null;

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

export function commonAncestor(root: string, one: string, other: string): Baseline | undefined {
  const common = ask(root, ['merge-base', one, other]);
  return common ? lookUp(root, common) : undefined;
}

/** The history of a commit, less that of others. Children come before their parents. */
export const commitsIn = (root: string, tip: string, without: string[]): string[] =>
  (ask(root, ['rev-list', '--topo-order', tip, '--not', ...without, '--']) ?? '').split('\n').filter(Boolean);

export const pathsChangedBy = (root: string, commits: string[]): string[] =>
  git(root, ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-commit-id'], {
    input: commits.map((commit) => `${commit}\n`).join(''),
  })
    .split('\0')
    .filter(Boolean);

/** Where HEAD's history left that of a revision. */
export function mergeBase(root: string, revision: string): Baseline {
  const common = commonAncestor(root, resolveRevision(root, revision).commit, head(root).commit);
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
  const tracked = new Set(paths.length > 0 ? git(root, ['ls-files', '-z']).split('\0') : []);
  return new Set(paths.filter((path) => tracked.has(path)));
}

/** Ignored files and folders directly below a folder's tracked content. Folders end in a slash. */
export function ignoredIn(root: string, folder: string): string[] {
  const args = [
    '--literal-pathspecs',
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
    '--',
    folder,
  ];
  return git(root, args).split('\0').filter(Boolean);
}
