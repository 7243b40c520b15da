import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ensureStateDir, readText, workDirOf, writeAtomically } from '@oguard/os';
import { GuardError, unique } from '@oguard/util';
import { commonDirOf } from '../repository/layout.ts';
import { git, notFetched, tryGit, worktreeSettings, type GitOptions } from '../run-git.ts';

/** A larger file is neither stored nor read. */
export const LARGEST_FILE = 32 << 20;

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/**
 * The guard's own git objects. Their folder borrows those of the repository and its submodules, so `.git` is only read.
 * Commands that need no files run in a bare repository over it, which has no remote to fetch from and no attributes.
 */
export class Objects {
  readonly stateDir: string;
  private readonly alternates: string;
  private readonly located: NodeJS.ProcessEnv;
  private readonly bare: string;
  private readonly config: string;
  private readonly format: string;

  constructor(readonly root: string) {
    this.stateDir = ensureStateDir(root);
    const [own, shared] = [join(this.stateDir, 'objects'), commonDirOf(root)];
    this.alternates = join(own, 'info', 'alternates');
    this.config = readText(join(shared, 'config')) ?? '';
    const borrowed = [quoted(join(shared, 'objects')), process.env.GIT_ALTERNATE_OBJECT_DIRECTORIES ?? []].flat();
    this.located = { GIT_OBJECT_DIRECTORY: own, GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed.join(delimiter) };
    this.format = /^\s*objectformat\s*=\s*(\w+)/im.exec(this.config)?.[1] ?? 'sha1';
    this.bare = join(this.stateDir, `git-${this.format}`);
    for (const folder of [own, join(workDirOf(root), 'tmp')]) mkdirSync(folder, { recursive: true });
    if (existsSync(join(this.bare, 'HEAD'))) return;
    mkdirSync(join(this.bare, 'refs'), { recursive: true });
    writeAtomically(join(this.bare, 'config'), this.configFor('bare'));
    writeAtomically(join(this.bare, 'info', 'attributes'), '* !diff\n');
    writeAtomically(join(this.bare, 'HEAD'), 'ref: refs/heads/none\n');
  }

  /** For a repository that is to read these objects. */
  configFor(kind: 'bare' | 'worktree'): string {
    const extension = this.format === 'sha1' ? '' : `repositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${this.format}\n`;
    return `[core]\nbare = ${kind === 'bare'}\n${extension}`;
  }

  /** The text of that repository's `objects/info/alternates`. */
  asAlternates(): string {
    return [this.stateDir, commonDirOf(this.root)].map((folder) => `${quoted(join(folder, 'objects'))}\n`).join('');
  }

  attempt(args: string[], options: GitOptions = {}): ReturnType<typeof tryGit> {
    const env = { ...this.located, GIT_DIR: this.bare, ...options.env };
    return tryGit(this.root, args, { ...options, env, settings: [`core.bigFileThreshold=${LARGEST_FILE}`] });
  }

  run(args: string[], options: GitOptions = {}): string {
    const { ok, stdout, stderr } = this.attempt(args, options);
    if (ok) return stdout.toString(options.encoding);
    throw this.failure(`git ${args[0]} failed: ${stderr}`);
  }

  failure(message: string): GuardError {
    return /^\s*(promisor|partialclone)\s*=/im.test(this.config)
      ? notFetched(message)
      : new GuardError('git-failed', message, 'Run `git fsck` to check the repository.');
  }

  /** Runs git in the worktree or a submodule, under that one's own attributes and filters. */
  inWorktree(dir: string, args: string[], options: GitOptions = {}): string {
    return git(dir, args, {
      ...options,
      env: { ...this.located, ...options.env },
      settings: worktreeSettings(dir, this.stateDir),
    });
  }

  /** Gives the variable that names an index, which is empty until it is written. */
  withIndex<T>(use: (env: { GIT_INDEX_FILE: string }) => T): T {
    const index = join(workDirOf(this.root), 'tmp', `index-${crypto.randomUUID()}`);
    try {
      return use({ GIT_INDEX_FILE: index });
    } finally {
      rmSync(index, { force: true });
    }
  }

  /** Whether an object has a file to itself, which shows that it exists without starting git. */
  isLoose(id: string): boolean {
    const name = join('objects', id.slice(0, 2), id.slice(2));
    return /^[0-9a-f]{40,}$/.test(id) && [this.stateDir, commonDirOf(this.root)].some((folder) => existsSync(join(folder, name)));
  }

  write(text: string): string {
    return this.run(['hash-object', '-w', '--stdin'], { input: text }).trim();
  }

  /** Whether a submodule's objects were ever borrowed. */
  get borrows(): boolean {
    return existsSync(this.alternates);
  }

  /** The folders are noted on disk, for other processes and for trees that outlive a submodule. True if one is new. */
  borrow(folders: string[]): boolean {
    if (folders.length === 0) return false;
    const before = readText(this.alternates) ?? '';
    const known = before
      .split('\n')
      .map((line) => line.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => (letter === 'n' ? '\n' : letter)));
    const after = unique([...known, ...folders])
      .filter((folder) => existsSync(folder))
      .map((folder) => `${quoted(folder)}\n`)
      .join('');
    if (after !== before) writeAtomically(this.alternates, after);
    return after !== before;
  }
}
