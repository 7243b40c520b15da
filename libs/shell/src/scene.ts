import { tmpdir } from 'node:os';
import { realPath } from './disk/files.ts';
import { Git } from './disk/git.ts';
import type { Call } from './syntax/call.ts';
import { Holes } from './syntax/holes.ts';

export interface Place {
  /** Told of a fault of our own, after which the judgement goes on without that part. */
  onFault?(error: unknown): void;
  cwd: string;
  home: string;
  /** The worktree. */
  root: string | undefined;
  /** Globs. Called only for a command that rewrites or deletes a branch. */
  protectedBranches(): string[];
}

interface Landmarks {
  home: string;
  root: string | undefined;
  temps: string[];
}

/** What one judgement knows: the place, and what the earlier parts of the command will have done to it. */
export class Scene {
  readonly place: Place;
  readonly holes: Holes = new Holes();
  readonly git: Git = new Git();
  /** Files that the command writes, with their text. */
  readonly written: Map<string, string> = new Map();
  /** Earlier git commands, which change what a later one would lose. */
  readonly gitSteps: { args: string[]; cwd: string }[] = [];
  /** Earlier calls of `mv` and `ln`. */
  readonly moves: Call[] = [];
  /** Whether an earlier command may have made folders. */
  busy: boolean = false;
  #landmarks: Landmarks | undefined;

  constructor(place: Place) {
    this.place = place;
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
}
