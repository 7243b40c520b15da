// Finds the ignored files that the changed code may have written. They stay out of the baseline's copy, which must hold nothing new.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Baseline } from '@oguard/model';
import { statsOf } from '@oguard/os';
import { baseName, isBuildFolder, isCode, isGuardFile, unique } from '@oguard/util';
import { gitDirOf } from '../repository/layout.ts';
import { tryGit } from '../run-git.ts';
import type { Trees } from '../trees/trees.ts';

const DATABASE = /\.(db3?|sqlite3?|duckdb|mdb|realm)([.-](wal|shm|journal))?$/;
const GENERATED = /(^|[/._-])(gen|generated|codegen)[/._-]/;
const SETTING =
  /(^|[._-])(env|local|secrets?|credentials?|config|settings)([._-]|$)|^\.\w+rc$|^\.dev\.vars$|\.(pem|key|crt|p12)$/;

/** Settings and keys, which a person writes. */
export const isHandMade = (path: string): boolean =>
  SETTING.test(baseName(path)) && !DATABASE.test(path) && !GENERATED.test(path) && !/\.d\.[cm]?ts$/.test(path);

const looksGenerated = (path: string): boolean =>
  isCode(path) || DATABASE.test(path) || GENERATED.test(path) || isBuildFolder(path);

/** Zero for what is not there. */
export const writtenAt = (path: string): number => statsOf(path)?.mtimeMs ?? 0;

/** When a change began. A file keeps only the time of its last edit, so that lies between two moments. */
export class ChangeStart {
  /** The baseline was committed, and no edit is known to be older. */
  readonly earliest: number;
  /** Some file had certainly changed. */
  readonly latest: number;
  /** The paths that differ from the baseline. */
  readonly changed: string[];
  private readonly root: string;

  constructor(trees: Trees, baseline: Baseline) {
    const root = (this.root = trees.root);
    const [before, now] = [trees.list(baseline.tree).files, trees.list(trees.worktree()).files];
    this.changed = unique([...before.keys(), ...now.keys()]).filter(
      (path) => before.get(path) !== now.get(path) && !isGuardFile(path),
    );
    const committed = committedAt(root, baseline.commit);
    // A moved file keeps the time of its content, and a deleted one does not tell when it went.
    const edits = this.changed.map((path) => statsOf(join(root, path))?.ctimeMs ?? committed);
    const commits = timesIn(root, ['--format=%at', `${baseline.commit}..HEAD`]).map((time) => time + 1000);
    this.latest = [...edits, ...commits].reduce((a, b) => Math.min(a, b), Infinity);
    this.earliest = this.changed.length === 0 ? Infinity : Math.min(committed, this.latest);
  }

  /** Whether the change may have made an ignored file. Between the two moments, only what looks like a program's output is suspected. */
  mayHaveMade(path: string): boolean {
    if (isHandMade(path)) return false;
    const file = join(this.root, path);
    // A database and its logs are one thing.
    const parts = DATABASE.test(path)
      ? ['', '-wal', '-journal'].map((end) => file.replace(/-(wal|shm|journal)$/, '') + end)
      : [file];
    return Math.max(...parts.map(writtenAt)) >= (looksGenerated(path) ? this.earliest : this.latest);
  }
}

const timesIn = (root: string, args: string[]): number[] =>
  (
    tryGit(root, ['log', '--no-show-signature', ...args, '--'])
      .stdout.toString()
      .match(/\d+/g) ?? []
  ).map((seconds) => Number(seconds) * 1000);

/** Git counts whole seconds. If the commit was the last thing done here, the time of git's log is more exact. */
function committedAt(root: string, commit: string): number {
  const [second] = timesIn(root, ['-1', '--format=%ct', commit]);
  if (second === undefined) return 0;
  const log = join(gitDirOf(root), 'logs', 'HEAD');
  return Math.min(second + 1000, existsSync(log) ? Math.max(second, writtenAt(log)) : Infinity);
}
