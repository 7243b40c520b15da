// The only module that starts a process.
import { spawnSync } from 'node:child_process';
import { getOrInsert } from '@oguard/util';

const TIME_LIMIT_MS = 4000;

export interface Change {
  /** From the top of the worktree. An ignored folder ends in a slash. */
  path: string;
  kind: 'edited' | 'untracked' | 'ignored';
  unstaged: boolean;
}

export type Answers = Map<string, string | undefined>;

/** Read-only questions to git, each asked once, all within one time limit. */
export class Git {
  readonly #answers: Answers;
  #deadline: number | undefined;
  wasAsked: boolean = false;

  constructor(answers: Answers = new Map()) {
    this.#answers = answers;
  }

  /** Whether a failure may be for lack of time, rather than git's answer. */
  get late(): boolean {
    return this.#deadline !== undefined && Date.now() >= this.#deadline;
  }

  ask(cwd: string, ...args: string[]): string | undefined {
    this.wasAsked = true;
    const key = [cwd, ...args].join('\0');
    return getOrInsert(this.#answers, key, () => this.#run(cwd, args));
  }

  /** What the last commit does not hold. A deleted file has nothing left to lose. */
  changes(cwd: string, pathspecs: string[] = []): Change[] | undefined {
    const status = this.ask(
      cwd,
      'status',
      '--porcelain',
      '-z',
      '-uall',
      '--ignored=matching',
      '--no-renames',
      '--',
      ...pathspecs,
    );
    return status
      ?.split('\0')
      .filter((entry) => entry !== '' && !/^( D|D )/.test(entry))
      .map((entry) => ({
        path: entry.slice(3),
        kind: entry[0] === '?' ? 'untracked' : entry[0] === '!' ? 'ignored' : 'edited',
        unstaged: entry[1] !== ' ',
      }));
  }

  #run(cwd: string, args: string[]): string | undefined {
    this.#deadline ??= Date.now() + TIME_LIMIT_MS;
    if (this.late || [cwd, ...args].some((word) => word.includes('\0'))) return undefined;
    // Inside a git hook these would aim the question at another repository.
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name));
    const { status, stdout } = spawnSync(
      'git',
      ['-c', 'core.fsmonitor=false', '-c', 'diff.autoRefreshIndex=false', '-c', 'core.quotePath=false', ...args],
      {
        cwd,
        env: { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' },
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'ignore'],
        timeout: Math.max(1, this.#deadline - Date.now()),
        maxBuffer: 64_000_000,
      },
    );
    return status === 0 ? stdout.replace(/\n$/, '') : undefined;
  }
}
