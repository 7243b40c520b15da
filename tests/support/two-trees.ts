// A change between two sets of files, for unit tests. It stands in for git, and starts no program.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Trees } from '@oguard/git';
import type { Change, Tree, TreeId } from '@oguard/model';
import { Store } from '@oguard/store';
import { onTestFinished } from 'vitest';

/** An object is written as JSON, and null removes a file or a folder. */
export type Files = Record<string, string | object | null>;

type Texts = Map<string, string>;

const hash = (text: string) => createHash('sha1').update(text).digest('hex');
const linesOf = (text = '') => text.match(/.*\n|.+/g) ?? [];

function written(texts: Texts, files: Files): Texts {
  const result = new Map(texts);
  for (const [path, content] of Object.entries(files)) {
    if (content !== null) result.set(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    else for (const each of result.keys()) if (each === path || each.startsWith(`${path}/`)) result.delete(each);
  }
  return result;
}

/** What is installed is on disk, but in no tree. */
const tracked = (texts: Texts): Texts =>
  new Map([...texts].filter(([path]) => !path.includes('node_modules/')).toSorted(([a], [b]) => (a < b ? -1 : 1)));

/** The part of `Trees` that only reads. */
class MemoryTrees {
  readonly seen = { absent: new Set<string>() };
  private readonly trees = new Map<string, Tree>();
  private readonly blobs = new Map<string, string>();

  constructor(readonly root: string) {}

  add(texts: Texts): Tree {
    for (const text of texts.values()) this.blobs.set(hash(text), text);
    const files = new Map([...texts].map(([path, text]) => [path, hash(text)]));
    const tree = { id: hash(JSON.stringify([...files])) as TreeId, files };
    this.trees.set(tree.id, tree);
    return tree;
  }

  list(id: string): Tree {
    return this.trees.get(id)!;
  }

  read(id: string, path: string): string | undefined {
    return this.blobs.get(this.list(id).files.get(path) ?? '');
  }

  readBlobs(blobs: string[]): string[] {
    return blobs.map((blob) => this.blobs.get(blob)!);
  }

  matching(id: string, pattern: string): string[] {
    return [...this.list(id).files.keys()].filter((path) => new RegExp(pattern, 'm').test(this.read(id, path)!));
  }
}

/** The lines that differ, by their longest common subsequence. */
function lineChanges(before = '', after = ''): Pick<Change, 'line' | 'changedLines' | 'added'> {
  const [old, now] = [linesOf(before), linesOf(after)];
  const common = Array.from({ length: old.length + 1 }, () => new Uint32Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--)
      common[i][j] = old[i] === now[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  }
  const added: [number, number][] = [];
  let [i, j] = [0, 0];
  while (j < now.length) {
    if (old[i] === now[j]) [i, j] = [i + 1, j + 1];
    else if (i < old.length && common[i + 1][j] >= common[i][j + 1]) i++;
    else if (added.at(-1)?.[1] === j) added.at(-1)![1] = ++j;
    else added.push([++j, j]);
  }
  const first = now.findIndex((line, index) => line !== old[index]);
  return { line: Math.max(first, 0) + 1, changedLines: old.length + now.length - 2 * common[0][0], added };
}

/** As for git, a file has moved if half of its text has. */
function isMove(before: string, after: string): boolean {
  const shared = linesOf(after).filter((line) => linesOf(before).includes(line));
  return 2 * shared.join('').length >= Math.max(before.length, after.length, 1);
}

function changesBetween(before: Texts, after: Texts): Change[] {
  const gone = new Set([...before.keys()].filter((path) => !after.has(path)));
  const changes: Change[] = [];
  for (const [path, text] of after) {
    if (before.get(path) === text) continue;
    const from = before.has(path) ? undefined : [...gone].find((each) => isMove(before.get(each)!, text));
    const lines = lineChanges(before.get(from ?? path), text);
    if (from === undefined) changes.push({ path, status: before.has(path) ? 'modified' : 'added', ...lines });
    else changes.push({ path, status: 'renamed', from, ...lines });
    gone.delete(from!);
  }
  for (const path of gone) changes.push({ path, status: 'deleted', ...lineChanges(before.get(path), '') });
  return changes.toSorted((a, b) => (a.path < b.path ? -1 : 1));
}

/** `edits` are written over `files`. The result is put in a temporary folder too, for what resolves imports. */
export function twoTrees(files: Files, edits: Files) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'og-unit-')));
  const store = new Store(top);
  onTestFinished(() => {
    store.close();
    rmSync(top, { recursive: true });
  });
  const putOnDisk = (name: string, texts: Texts) => {
    for (const [path, text] of texts) {
      mkdirSync(dirname(join(top, name, path)), { recursive: true });
      writeFileSync(join(top, name, path), text);
    }
    return join(top, name);
  };
  const before = written(new Map(), files);
  const after = written(before, edits);
  const dir = putOnDisk('after', after);
  const trees = new MemoryTrees(dir);
  return {
    dir,
    store,
    trees: trees as unknown as Trees,
    baseline: trees.add(tracked(before)),
    subject: trees.add(tracked(after)),
    changes: changesBetween(tracked(before), tracked(after)),
    /** Puts the baseline on disk as well, and gives its folder. */
    copyBaseline: () => putOnDisk('before', before),
  };
}

export type TwoTrees = ReturnType<typeof twoTrees>;
