// The interface that each host's installer implements.
import type { Launch, Scope } from './launch.ts';
import type { Place } from './place.ts';

/** A file that a host reads the guard's hook from. */
export interface Site {
  scope: Scope;
  path: string;
}

/** The guard's hook as it stands in a file. */
export interface Installation {
  path: string;
  /** Undefined for an entry that this version would not write. */
  launch: Launch | undefined;
  /** What is missing from it, or differs from what this version writes. */
  faults: string[];
}

/** The guard as a plugin of the host, which the host itself installs. */
export interface Plugin {
  /** The file that turns it on. */
  path: string;
  /** The package that it would start. */
  home: string | undefined;
}

export interface Problem {
  code: string;
  message: string;
  next_action: string;
}

/** One host's files and quirks. */
export interface Installer {
  /** The file under `dist` that its hook starts. */
  entry: string;
  /** What the user must know after each install. */
  advice?: string;
  /** What shows that the agent is in use: its commands, its files in a project, and its folder of user settings. */
  signs?: { programs: string[]; inProject: string[]; home(this: void): string };
  /** Every file that may hold the hook. The first of a scope is the one to write. */
  sites(place: Place): Site[];
  /** Of a project's sites the host reads only one, so two hooks there never both run. */
  readsOneFile?: true;
  /** Whether this text holds the hook. */
  holds(text: string): boolean;
  read(path: string): Installation | undefined;
  /** Returns whether anything changed, as `remove` does. */
  add(path: string, launch: Launch, place: Place): boolean;
  remove(path: string, place: Place): boolean;
  plugin?(place: Place): Plugin | undefined;
  /** Makes the rest of the project fit, after the hook is added or removed. */
  settle?(place: Place): void;
  /** Whether the host runs the agent's commands in a sandbox. */
  confines?(place: Place): boolean;
  /** Why the host would not run these hooks, although they are in place. */
  obstacles?(installations: Installation[], place: Place): Problem[];
}
