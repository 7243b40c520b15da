import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GuardError, isCode, isGuardFile, languageOf, type Change, type Tree, type TreeId } from '@oguard/model';
import { decodeText, ensureStateDir } from './files.ts';
import { git, trackedAmong, tryGit } from './git.ts';
import { isVerdictFile } from './verdict-files.ts';

// Installed packages and the files that runners keep for a moment, in case the repository does not ignore them.
const NEVER_CONTENT = [
  '**/node_modules',
  '**/node_modules/**',
  '.nx/cache/**',
  '.nx/workspace-data/**',
  '**/*.timestamp-*.mjs',
  '**/tsconfig*.temp.json',
  '**/tsconfig*.vitest-temp.json',
  '**/*.tsbuildinfo',
  '**/__pycache__/**',
  '**/.pytest_cache/**',
].map((glob) => `--exclude=${glob}`);

const LARGE_TREE = 2000;
const FEW_BLOBS = 8;

/**
 * Git trees for any state of the repository, the working tree included.
 * New objects go to a folder of our own that borrows the repository's, so `.git` is only read.
 */
export class Trees {
  private readonly env: NodeJS.ProcessEnv;
  readonly userIndex: string;
  /** The index has flags under which `git status` would not show an edit. */
  hidesEdits = false;
  private readonly scratch: string;
  private texts = new Map<string, string>();
  private readonly listed = new Map<TreeId, Tree>();

  constructor(readonly root: string) {
    const state = ensureStateDir(root);
    const [index, objects] = git(root, ['rev-parse', '--git-path', 'index', '--git-path', 'objects']).split('\n');
    // Inside `git commit -a`, the hook is given the index that will be committed.
    this.userIndex = resolve(root, process.env.GIT_INDEX_FILE ?? index!);
    this.scratch = join(state, 'tmp');
    this.env = {
      GIT_OBJECT_DIRECTORY: join(state, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${resolve(root, objects!).replace(/["\\]/g, '\\$&')}"`,
    };
    for (const folder of [this.scratch, join(state, 'objects')]) mkdirSync(folder, { recursive: true });
  }

  /** Staged, unstaged and untracked content. */
  worktree(): TreeId {
    return this.withUserIndex((run) => {
      const flagged = run(['ls-files', '-v', '-z']).match(/(?<=^|\0)[a-zS] [^\0]*/g) ?? [];
      // These flags hide edits from git. A file that a sparse checkout left out keeps its flag.
      const hidden = flagged
        .filter((entry) => !/^s/i.test(entry) || existsSync(join(this.root, entry.slice(2))))
        .map((entry) => entry.slice(2));
      this.hidesEdits = flagged.length > 0;
      if (hidden.length > 0) {
        for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
          run(['update-index', flag, '-z', '--stdin'], hidden.join('\0'));
      }
      const untracked = run(['ls-files', '-z', '--others', '--exclude-standard', ...NEVER_CONTENT]).split('\0');
      const edited = run(['diff-files', '-z', '--name-only', '--ignore-submodules=dirty']).split('\0');
      // A path that ends in a slash is another repository.
      const own = untracked.filter((path) => !isVerdictFile(join(this.root, path)));
      const paths = [...edited, ...own].filter((path) => path !== '' && !path.endsWith('/'));
      const update = (): string => run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], paths.join('\0'));
      try {
        if (paths.length > 0) update();
      } catch {
        // A file may vanish between git's look and its read.
        update();
      }
      return run(['write-tree']).trim() as TreeId;
    });
  }

  staged(): TreeId {
    return this.withUserIndex((run) => {
      if (run(['ls-files', '--unmerged']) !== '')
        throw new GuardError(
          'unmerged',
          'The index holds merge conflicts.',
          'Resolve and stage them, or check without --staged.',
        );
      return run(['write-tree']).trim() as TreeId;
    });
  }

  empty(): TreeId {
    return this.withIndex((run) => run(['write-tree']).trim() as TreeId);
  }

  /** `base`, with the given paths as they are in `other`. */
  overlay(base: TreeId, other: TreeId, paths: string[]): TreeId {
    if (paths.length === 0) return base;
    const entries = new Map(this.entries(other).map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry]));
    return this.withIndex((run) => {
      run(['read-tree', base]);
      const lines = paths.map((path) => entries.get(path) ?? `0 ${'0'.repeat(base.length)}\t${path}`);
      run(['update-index', '--replace', '-z', '--index-info'], lines.map((line) => `${line}\0`).join(''));
      return run(['write-tree']).trim() as TreeId;
    });
  }

  /** `base`, with other text in some of its files. */
  rewritten(base: TreeId, texts: [path: string, text: string][]): TreeId {
    if (texts.length === 0) return base;
    return this.withIndex((run) => {
      run(['read-tree', base]);
      const lines = texts.map(([path, text]) => `100644 ${run(['hash-object', '-w', '--stdin'], text).trim()}\t${path}\0`);
      run(['update-index', '-z', '--index-info'], lines.join(''));
      return run(['write-tree']).trim() as TreeId;
    });
  }

  checkOut(tree: TreeId, dir: string): void {
    this.withIndex((run) => {
      run(['read-tree', tree]);
      run(['checkout-index', '--all', '--force', `--prefix=${dir}/`]);
    });
  }

  exists(tree: TreeId): boolean {
    return tryGit(this.root, ['cat-file', '-e', tree], { env: this.env }).ok;
  }

  list(id: TreeId): Tree {
    const known = this.listed.get(id);
    if (known) return known;
    // A large tree is quicker to copy than to list, and the baseline differs little from the working tree.
    const [large] = [...this.listed.values()].filter((each) => each.files.size > LARGE_TREE);
    const edited = large && this.editedBetween(large.id, id);
    const files = new Map<string, string>(edited && large.files);
    for (const [path, blob] of edited ?? []) files.set(path, blob);
    for (const entry of edited ? [] : this.entries(id)) {
      const tab = entry.indexOf('\t');
      files.set(entry.slice(tab + 1), entry.slice(tab - id.length, tab));
    }
    const tree = { id, files };
    this.listed.set(id, tree);
    return tree;
  }

  /** The files that differ, with their blobs in the second tree. Undefined unless both trees exist and have the same paths. */
  editedBetween(from: TreeId, to: TreeId): Map<string, string> | undefined {
    if (from === to) return new Map();
    const { ok, stdout } = tryGit(
      this.root,
      ['diff-tree', '-r', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none', from, to],
      { env: this.env },
    );
    const entries = Array.from(stdout.toString().matchAll(/(\w+) (\w)\0([^\0]*)\0/g));
    return ok && entries.every((entry) => entry[2] === 'M') ? new Map(entries.map((entry) => [entry[3]!, entry[1]!])) : undefined;
  }

  /** Undefined when the tree has no such file. */
  read(tree: TreeId, path: string): string | undefined {
    const blob = this.list(tree).files.get(path);
    return blob === undefined ? undefined : this.readBlobs([blob])[0];
  }

  /** Each read starts git, and a check asks for its changed files several times. */
  readBlobs(blobs: string[]): string[] {
    if (blobs.length > FEW_BLOBS) return this.readFromGit(blobs);
    const unread = blobs.filter((blob) => !this.texts.has(blob));
    const texts = new Map([...this.texts, ...this.readFromGit(unread).map((text, index) => [unread[index]!, text] as const)]);
    this.texts = new Map([...texts].slice(-2 * FEW_BLOBS));
    return blobs.map((blob) => texts.get(blob)!);
  }

  private readFromGit(blobs: string[]): string[] {
    if (blobs.length === 0) return [];
    const { stdout, ok, stderr } = tryGit(this.root, ['cat-file', '--batch'], { env: this.env, input: `${blobs.join('\n')}\n` });
    if (!ok) throw new GuardError('git-failed', `git cat-file failed: ${stderr}`, 'Run `git fsck` to check the repository.');
    let offset = 0;
    return blobs.map(() => {
      const end = stdout.indexOf(10, offset);
      const size = Number(stdout.toString('latin1', offset, end).split(' ')[2]);
      // A submodule's commit is reported as missing, with no content after it.
      offset = Number.isNaN(size) ? end + 1 : end + size + 2;
      return Number.isNaN(size) ? '' : decodeText(stdout.subarray(end + 1, end + 1 + size));
    });
  }

  /** Exported declarations whose names hold one of the words, in any letter case. Git finds them without our parsing a file. */
  exportsLike(tree: TreeId, words: string[]): { path: string; name: string }[] {
    const pattern = `^export [a-z* ]*(function\\*?|class|const|let|interface|type|enum) [[:alnum:]_]*(${words.join('|')})[[:alnum:]_]*`;
    const { stdout } = tryGit(
      this.root,
      ['grep', '-I', '-i', '-o', '-z', '-E', '--no-line-number', '--no-column', '--no-color', pattern, tree],
      { env: this.env },
    );
    return Array.from(stdout.toString().matchAll(/^\w+:(.*)\0.* (\w+)$/gm), (match) => ({ path: match[1]!, name: match[2]! }));
  }

  changes(from: TreeId, to: TreeId): Change[] {
    if (from === to) return [];
    const diff = (...flags: string[]): string =>
      git(this.root, ['diff-tree', '-r', '-M', '-l2000', ...flags, from, to], { env: this.env });
    const fields = diff('-z', '--name-status').split('\0');
    const patches = diff('-p', '-U0', '--no-ext-diff', '--no-textconv')
      .split(/^diff --git /m)
      .slice(1);
    const changes: Change[] = [];
    for (let field = 0, patch = 0; field < fields.length - 1;) {
      const letter = fields[field++]![0];
      const before = letter === 'R' ? fields[field++] : undefined;
      // A file that became a link, or the reverse, is printed as two patches.
      patch += letter === 'T' ? 2 : 1;
      const hunks = [...(patches[patch - 1] ?? '').matchAll(/^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)];
      changes.push({
        path: fields[field++]!,
        status: letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : letter === 'R' ? 'renamed' : 'modified',
        ...(before === undefined ? {} : { from: before }),
        line: Math.max(1, Number(hunks[0]?.[2] ?? 1)),
        changedLines: hunks.reduce((sum, hunk) => sum + Number(hunk[1] ?? 1) + Number(hunk[3] ?? 1), 0),
        added: hunks
          .filter((hunk) => hunk[3] !== '0')
          .map((hunk) => [Number(hunk[2]), Number(hunk[2]) + Number(hunk[3] ?? 1) - 1]),
      });
    }
    return changes;
  }

  /**
   * How the working tree differs from a tree that it was expected to hold. `moved` is tracked content and code;
   * `appeared` is new code; `litter` is other untracked files, which commands often leave behind.
   */
  drift(expected: TreeId, now = this.worktree()): { moved: string[]; appeared: string[]; litter: string[] } {
    const changes = this.changes(expected, now).filter((change) => !isGuardFile(change.path));
    const old = changes.filter((change) => change.status !== 'added').map((change) => change.from ?? change.path);
    const tracked = trackedAmong(this.root, old);
    const moved = old.filter((path) => tracked.has(path) || isCode(path) || languageOf(path));
    const appeared = changes.filter((change) => change.status === 'added' && isCode(change.path)).map((change) => change.path);
    const litter = changes
      .map((change) => change.from ?? change.path)
      .filter((path) => !moved.includes(path) && !appeared.includes(path));
    return { moved, appeared, litter };
  }

  private entries(tree: TreeId): string[] {
    return git(this.root, ['ls-tree', '-r', '-z', '--full-tree', tree], { env: this.env }).split('\0').filter(Boolean);
  }

  private withUserIndex<T>(use: (run: GitRun) => T): T {
    return this.withIndex((run, index) => {
      if (existsSync(this.userIndex)) {
        // Git rereads files that are as new as the index, so the copy must not look newer.
        const seconds = Math.floor(statSync(this.userIndex).mtimeMs / 1000);
        copyFileSync(this.userIndex, index);
        utimesSync(index, seconds, seconds);
      }
      return use(run);
    });
  }

  private withIndex<T>(use: (run: GitRun, index: string) => T): T {
    const index = join(this.scratch, `index-${crypto.randomUUID()}`);
    try {
      return use((args, input) => git(this.root, args, { env: { ...this.env, GIT_INDEX_FILE: index }, input }), index);
    } finally {
      rmSync(index, { force: true });
    }
  }
}

type GitRun = (args: string[], input?: string) => string;
