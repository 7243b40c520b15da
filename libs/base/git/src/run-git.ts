// Starts git in a way that writes nothing of the user's and uses no network.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { spawnWithInput, withoutGitLocation } from '@oguard/os';
import { GuardError } from '@oguard/util';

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
  // From git 2.40 on, this spares hashing the guard's copy of the index each time that it is written.
  'index.skipHash=true',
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

/** What git prints, without its last line break. Undefined if it fails. */
export function ask(cwd: string, args: string[]): string | undefined {
  const run = tryGit(cwd, args);
  return run.ok ? run.stdout.toString().replace(/\n$/, '') : undefined;
}
