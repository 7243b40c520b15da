import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import type { Change, Tree, TreeId } from '@oguard/model';
import { getOrInsert, isCode, isGuardFile, languageOf } from '@oguard/util';
import { askOnce } from '../answers.ts';
import { trackedAmong } from '../repository/file-lists.ts';
import { gitDirOf } from '../repository/layout.ts';
import { asFiltered, blobName, isExecutable, isFiltered, isLink, linkTarget, readBlobs } from './blobs.ts';
import { changesBetween, linesBetween } from './changes.ts';
import { EditedFiles } from './edited-files.ts';
import { filteredSources } from './filters.ts';
import { Objects } from './objects.ts';
import { stagedTree, takeSnapshot, type Snapshot } from './snapshot.ts';
import { withSubmodules } from './submodules.ts';

const LARGE_TREE = 2000;
const FEW_BLOBS = 8;
const MOST_LINKS = 8;

/** Reads the output of `git ls-tree -r -z` in place, since it is megabytes long in a large repository. */
function filesIn(listing: string, idLength: number): Map<string, string> {
  const files = new Map<string, string>();
  for (let start = 0; start < listing.length;) {
    const tab = listing.indexOf('\t', start);
    const end = listing.indexOf('\0', tab);
    const id = listing.slice(tab - idLength, tab);
    files.set(
      listing.slice(tab + 1, end),
      listing.startsWith('100644', start) ? id : blobName(listing.slice(start, start + 6), id),
    );
    start = end + 1;
  }
  return files;
}

/** Git trees for any state of the repository, the working tree included. A submodule's files count as the repository's own. */
export class Trees {
  readonly objects: Objects;
  readonly userIndex: string;
  private latest: Snapshot | undefined;
  private texts = new Map<string, string>();
  private readonly listed = new Map<TreeId, Tree>();
  private readonly wholes = new Map<TreeId, TreeId>();

  constructor(readonly root: string) {
    this.objects = new Objects(root);
    this.userIndex = join(gitDirOf(root), 'index');
  }

  /** What the last look at the working tree found besides its content. */
  get seen(): Snapshot {
    return this.latest ?? this.look();
  }

  /** The index has flags under which `git status` would not show an edit. */
  get hidesEdits(): boolean {
    return this.seen.hidesEdits || this.seen.nested.length > 0;
  }

  /** Staged, unstaged and untracked content. */
  worktree(): TreeId {
    const { trees } = this.look();
    const own = trees.get('')!;
    if (trees.size === 1) return this.whole(own);
    const id = withSubmodules(this.objects, own, trees);
    this.wholes.set(id, id);
    return id;
  }

  staged(): TreeId {
    // Inside `git commit -a`, the hook is given the index that will be committed. A hook of another repository passes on its own.
    const given = process.env.GIT_INDEX_FILE ? resolve(this.root, process.env.GIT_INDEX_FILE) : this.userIndex;
    const isForeign =
      existsSync(join(dirname(given), 'HEAD')) && realpathSync(dirname(given)) !== realpathSync(gitDirOf(this.root));
    return this.whole(stagedTree(this.objects, isForeign ? this.userIndex : given));
  }

  /** A commit's tree with its submodules' files in place. Every method here takes either form. */
  whole(tree: TreeId): TreeId {
    if (!this.objects.borrows) return tree;
    const id = getOrInsert(this.wholes, tree, () => withSubmodules(this.objects, tree));
    this.wholes.set(id, id);
    return id;
  }

  empty(): TreeId {
    return this.objects.run(['mktree'], { input: '' }).trim() as TreeId;
  }

  /** `base`, with the given paths as they are in `other`. */
  overlay(base: TreeId, other: TreeId, paths: string[]): TreeId {
    if (paths.length === 0) return this.whole(base);
    const entries = new Map(this.entries(other).map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry]));
    return this.amended(
      base,
      paths.map((path) => entries.get(path) ?? `0 ${'0'.repeat(base.length)}\t${path}`),
    );
  }

  /** `base`, with other text in some of its files. */
  rewritten(base: TreeId, texts: [path: string, text: string][]): TreeId {
    if (texts.length === 0) return this.whole(base);
    const { files } = this.list(base);
    const modeOf = (path: string): string => (isExecutable(files.get(path)) ? '100755' : '100644');
    return this.amended(
      base,
      texts.map(([path, text]) => `${modeOf(path)} ${this.objects.write(text)}\t${path}`),
    );
  }

  /** A tree may hold folders of a submodule whose objects are gone. */
  exists(tree: TreeId): boolean {
    if (this.objects.borrows) return this.objects.attempt(['ls-tree', '-r', '-d', tree]).ok;
    return this.objects.isLoose(tree) || this.objects.attempt(['cat-file', '-e', tree]).ok;
  }

  list(given: TreeId): Tree {
    const id = this.whole(given);
    return getOrInsert(this.listed, id, () => ({ id, files: this.filesFromLarge(id) ?? this.filesOf(id) }));
  }

  /** The files that differ, with their blobs in the second tree. Undefined unless both trees exist and have the same paths and links. */
  editedBetween(from: TreeId, to: TreeId): Map<string, string> | undefined {
    if (from === to) return new Map();
    const { ok, stdout } = this.objects.attempt(['diff-tree', '-r', '-z', '--no-renames', '--no-abbrev', from, to]);
    const entries = Array.from(stdout.toString().matchAll(/:\d+ (\d+) \w+ (\w+) (\w)\0([^\0]*)\0/g));
    return ok && entries.every(([, mode, , status]) => status === 'M' && mode !== '120000')
      ? new Map(entries.map(([, mode, id, , path]) => [path!, blobName(mode!, id!)]))
      : undefined;
  }

  /** Follows links within the tree. Undefined when it has no such file. */
  read(tree: TreeId, path: string, hops = 0): string | undefined {
    const blob = this.list(tree).files.get(path);
    const text = blob === undefined ? undefined : this.readBlobs([blob])[0]!;
    const target = text && linkTarget(text);
    if (!target) return text;
    return hops < MOST_LINKS ? this.read(tree, posix.join(posix.dirname(path), target), hops + 1) : undefined;
  }

  /** The last few texts are kept, since each read starts git, and a check asks for its changed files several times. */
  readBlobs(blobs: string[]): string[] {
    if (blobs.length > FEW_BLOBS) return readBlobs(this.objects, blobs);
    const unread = blobs.filter((blob) => !this.texts.has(blob));
    const texts = new Map([
      ...this.texts,
      ...readBlobs(this.objects, unread).map((text, index) => [unread[index]!, text] as const),
    ]);
    this.texts = new Map([...texts].slice(-2 * FEW_BLOBS));
    return blobs.map((blob) => texts.get(blob)!);
  }

  /** Exported declarations whose names hold one of the words, in any letter case. Git finds them without our parsing a file. */
  exportsLike(tree: TreeId, words: string[]): { path: string; name: string }[] {
    const pattern = `^export [a-z* ]*(function\\*?|class|const|let|interface|type|enum) [[:alnum:]_]*(${words.join('|')})[[:alnum:]_]*`;
    const flags = ['-I', '-i', '-o', '-z', '-E', '--no-line-number', '--no-column', '--no-color', '--no-recurse-submodules'];
    const { stdout } = this.objects.attempt(['grep', ...flags, pattern, this.whole(tree)]);
    return Array.from(stdout.toString().matchAll(/\w+:([^\0]*)\0.* (\w+)\n/g), (match) => ({ path: match[1]!, name: match[2]! }));
  }

  /** The files that fit one of git's path patterns, and have a line that matches an extended regular expression. */
  matching(tree: TreeId, pattern: string, paths: string[]): string[] {
    const flags = ['-I', '-l', '-z', '-E', '--no-color', '--no-recurse-submodules'];
    const { stdout } = this.objects.attempt(['grep', ...flags, '-e', pattern, this.whole(tree), '--', ...paths]);
    return Array.from(stdout.toString().matchAll(/\w+:([^\0]*)\0/g), (match) => match[1]!);
  }

  changes(from: TreeId, to: TreeId): Change[] {
    if (from === to || this.whole(from) === this.whole(to)) return [];
    const sides = [this.whole(from), this.whole(to)] as const;
    const changes = askOnce(this.root, ['changes', ...sides], () => changesBetween(this.objects, ...sides));
    // Filtered files are known only for a tree that was listed. That is enough, since lines matter only for the tree being judged.
    const judged = this.listed.get(this.whole(to))?.files;
    return changes.map((change) =>
      isFiltered(judged?.get(change.path))
        ? {
            ...change,
            ...linesBetween(this.objects, this.read(from, change.from ?? change.path) ?? '', this.read(to, change.path)!),
          }
        : change,
    );
  }

  /**
   * How the working tree differs from a tree that it was expected to hold. `moved` is tracked content and code;
   * `appeared` is new code; `litter` is other untracked files, which commands often leave behind.
   */
  drift(expected: TreeId, now = this.worktree()): { moved: string[]; appeared: string[]; litter: string[] } {
    const changes = this.changes(expected, now).filter((change) => !isGuardFile(change.path));
    const old = changes.filter((change) => change.status !== 'added').map((change) => change.from ?? change.path);
    const isSource = (path: string): boolean => isCode(path) || languageOf(path) !== undefined;
    const tracked = trackedAmong(
      this.root,
      old.filter((path) => !isSource(path)),
    );
    const moved = old.filter((path) => tracked.has(path) || isSource(path));
    const appeared = changes.filter((change) => change.status === 'added' && isCode(change.path)).map((change) => change.path);
    const litter = changes
      .map((change) => change.from ?? change.path)
      .filter((path) => !moved.includes(path) && !appeared.includes(path));
    return { moved, appeared, litter };
  }

  private look(): Snapshot {
    this.latest = takeSnapshot(this.objects);
    if (this.latest.borrowedMore) this.wholes.clear();
    return this.latest;
  }

  private filesOf(id: TreeId): Tree['files'] {
    const files = filesIn(this.listing(id), id.length);
    for (const path of filteredSources(this.root, [...files.keys()])) {
      const blob = files.get(path)!;
      if (!isLink(blob)) files.set(path, asFiltered(blob, path));
    }
    return files;
  }

  /** A large tree is slow to list, and the baseline differs little from the working tree. */
  private filesFromLarge(id: TreeId): Tree['files'] | undefined {
    const large = [...this.listed.values()].find((each) => each.files.size > LARGE_TREE);
    const edited = large && this.editedBetween(large.id, id);
    if (!edited) return undefined;
    for (const [path, blob] of edited) if (isFiltered(large.files.get(path))) edited.set(path, asFiltered(blob, path));
    return new EditedFiles(large.files, edited);
  }

  private entries(tree: TreeId): string[] {
    return this.listing(this.whole(tree)).split('\0').filter(Boolean);
  }

  private listing(id: TreeId): string {
    return askOnce(this.root, ['files', id], () => this.objects.run(['ls-tree', '-r', '-z', id]));
  }

  private amended(base: TreeId, entries: string[]): TreeId {
    return this.objects.withIndex((env) => {
      this.objects.run(['read-tree', this.whole(base)], { env });
      const input = entries.map((entry) => `${entry}\0`).join('');
      this.objects.run(['update-index', '--replace', '-z', '--index-info'], { env, input });
      return this.objects.run(['write-tree', '--missing-ok'], { env }).trim() as TreeId;
    });
  }
}
