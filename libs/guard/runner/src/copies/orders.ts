// What the worker and the guard inside a copy's Node processes tell each other.

export interface CopyOrders {
  dir: string;
  /** The file that every process appends its notes to. */
  log: string;
  /** The user's own folders, which the copy's links lead into. Empty for a copy with packages of its own. */
  originals: string[];
  /** The ignored files and folders of the working tree, from its root. A look at one of them is noted. */
  ignored: string[];
}

/** `sought` has a path from the copy's root. `stopped` has what the process was about to do. */
export type Note = [kind: 'sought' | 'stopped', what: string];
