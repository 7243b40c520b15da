import type { Skipped } from './check.ts';
import type { Contract } from './contract.ts';
import type { Mode } from './impact.ts';
import type { Provision } from './policy.ts';
import type { TreeId } from './trees.ts';
import type { PlanDocument, Verdict, Violation } from './verdict.ts';

/** The little that is kept of every verdict. */
export interface PastVerdict extends Pick<Verdict, 'status' | 'mode' | 'session' | 'baseline' | 'tree' | 'complete'> {
  at: number;
  /** The same for verdicts that say the same of one change. The whole verdict is kept under it for a while. An earlier release has none. */
  key?: string;
  goal?: string | undefined;
  /** The messages of its first few findings. */
  messages?: string[];
  durationMs: number;
  /** When the user's last prompt came, if a hook saw it. */
  turn?: number | undefined;
  changedFiles: number;
  checks: Record<'planned' | 'run' | 'cached' | 'skipped', number>;
  findings: Pick<Violation, 'id' | 'rule_id' | 'severity'>[];
  /** A finding that is not listed may hold all the same: checks were pending, or the list was cut. */
  partial: boolean;
  /** Findings that a person let through. One is `overruled` if it had not asked for a person. */
  approved: { id: string; rule_id: string; overruled: boolean }[];
}

export interface TracedCheck {
  id: string;
  project: string;
  reason: string;
  key: string;
  setting: string;
  /** Some of the changes that it can see, by their places in the list. */
  covers: number[];
  /** Absent while it has no result. */
  finishedAt?: number | undefined;
  span?: [number, number] | undefined;
}

export interface TracedProject {
  name: string;
  root: string;
  /** The affected projects that it depends on, by their places in the list. */
  uses: number[];
}

/** What a verdict was reached from, as far as a person may ask about it later. */
export interface Trace {
  tree: TreeId;
  baselineTree: TreeId;
  mode: Mode;
  /** What was judged, if not the working tree. */
  other?: 'the index' | `commit ${string}` | undefined;
  contract: Contract;
  provisions: Provision[];
  changes: PlanDocument['changes'];
  /** The affected ones. */
  projects: TracedProject[];
  projectCount: number;
  checks: TracedCheck[];
  /** `files` is cut in a very large repository, and `count` is not. */
  skipped: (Skipped & { count: number })[];
  /** A short digest of each part of a setting, by the setting's key. */
  settings: Record<string, Record<string, string>>;
}

/** Some lines of a file around the one that a finding names. */
export interface CodeFrame {
  /** The number of the first. */
  start: number;
  lines: string[];
}

/** What a watcher's background work has cost today. */
export interface WatcherBill {
  enabled: boolean;
  runs_today: number;
  time_ms: number;
  reminders: number;
  swallowed: number;
}
