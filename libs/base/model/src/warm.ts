// What passes between the guard and a tool's process that stays for the next edit.
import type { TreeId } from './trees.ts';

/** What a warm type checker is told of the change. */
export interface SinceBaseline {
  baseline: TreeId;
  /** The code that was edited or added. With `isHidden`, its syntax shows that no declaration changed. */
  files: { path: string; isHidden: boolean }[];
  /** Set when it is enough to check these files, and those that can see a declaration in them that changed. */
  startsFrom?: string[] | undefined;
  /** The files whose declarations other checks wait to have compared. */
  compare: string[];
  /** The command's own compiler has no API. So it runs cold, and the package `typescript` only compares. */
  comparesOnly?: boolean | undefined;
}

/** What a warm type checker found when it compared the code with the baseline's. */
export interface TypeComparison {
  /** Those of `compare` whose declarations, inferred types included, are as they were. */
  sameDeclarations: string[];
  /** No file that has an error had one on the baseline. */
  wasClean: boolean;
}

/** How a job is to be run by a warm runner. */
export interface WarmOrder {
  /** Shell text that starts the runner. */
  line: string;
  /** The runner must start anew when this has changed. */
  setting: string;
  /** Nor does it reread these, or anything else but modules. Undefined for a runner that rereads everything. */
  configFiles: string[] | undefined;
  since?: SinceBaseline | undefined;
  /** Imports between the change and the nearest check. A runner for code that is not being edited is dropped sooner. */
  distance: number;
}

/** One run of a warm runner. Paths are absolute. */
export interface WarmRun {
  files: string[];
  decisive: string[];
  /** With the baseline's text of each file that it had. */
  since?: (SinceBaseline & { texts: Record<string, string> }) | undefined;
}

export type WarmRequest = WarmRun | { cancel: true };

/** A `partial` reply comes at a decisive failure, and is followed by the run's last. With no `report`, the job is run afresh. */
export interface WarmReply {
  report?: string | undefined;
  output?: string;
  failed: boolean;
  partial?: boolean;
  /** It must serve no further run. */
  isSpent?: boolean;
  /** From a tool that is not observed: the files that its answer rests on. */
  read?: string[];
  /** Its own resident size, for systems where the guard cannot weigh a process. */
  megabytes: number;
}
