import { tmpdir } from 'node:os';
import { Holes, type Call } from '@oguard/shell';
import { readText, realPath } from './disk/files.ts';
import { Git, type Answers } from './disk/git.ts';
import { findHookFiles, type HookFile } from './disk/hook-sites.ts';

export interface Place {
  /** Told of a fault of our own, after which the judgement goes on without that part. */
  onFault?(error: unknown): void;
  cwd: string;
  home: string;
  /** The worktree. */
  root: string | undefined;
  /** Globs. Called only for a command that rewrites or deletes a branch. */
  protectedBranches(): string[];
  /** Whether a step of the repository waits for a person. Even `npm test` is then read, since it may hold that step. */
  hasWaitingStep?(): boolean;
  /** Set for a step of the repository's own, which nobody typed. Every script that it calls is read. */
  step?: {
    /** The text of a file, if scripts are to come from another tree than the one on disk. */
    read?: ((path: string, fromDisk: typeof readText) => string | undefined) | undefined;
    /** What git has said, to share among the steps of one check. */
    answers: Answers;
  };
}

interface Landmarks {
  home: string;
  root: string | undefined;
  temps: string[];
}

/** What one judgement knows: the place, and what the earlier parts of the command will have done to it. */
export class ShellContext {
  readonly place: Place;
  readonly holes: Holes = new Holes();
  readonly git: Git;
  readonly read: (path: string) => string | undefined;
  /** The scripts that were read from files. */
  readonly followed: { file: string; script: string }[] = [];
  /** Files that the command writes, with their text. */
  readonly written: Map<string, string> = new Map();
  /** Earlier git commands, which change what a later one would lose. */
  readonly gitSteps: { args: string[]; cwd: string }[] = [];
  /** Earlier calls of `mv` and `ln`. */
  readonly moves: Call[] = [];
  /** Whether an earlier command may have made folders. */
  busy: boolean = false;
  #landmarks: Landmarks | undefined;
  #hookFiles: HookFile[] | undefined;

  constructor(place: Place) {
    this.place = place;
    this.git = new Git(place.step?.answers);
    const read = place.step?.read;
    this.read = read ? (path) => read(path, readText) : readText;
  }

  /** With links resolved, and so only on demand. */
  get landmarks(): Landmarks {
    const { home, root } = this.place;
    return (this.#landmarks ??= {
      home: realPath(home),
      root: root === undefined ? undefined : realPath(root),
      temps: ['/tmp', '/var/tmp', '/dev/shm', tmpdir()].map(realPath),
    });
  }

  /** The files that hold the guard's own hooks. They are read only for a command that deletes or writes something. */
  get hookFiles(): HookFile[] {
    return (this.#hookFiles ??= findHookFiles(this.landmarks.home, this.landmarks.root));
  }
}
