// What passes between this library and its scripts, which load Nx in processes of their own.

export type TargetInput = string | { fileset?: string; input?: string; env?: string; runtime?: string };

export interface GraphTarget {
  executor?: string;
  options?: Record<string, unknown>;
  continuous?: boolean;
  /** The configuration that it has by default. */
  configuration?: string;
  /** With patterns expanded. Without `projects`, it means the projects that this one depends on. */
  dependsOn?: { target: string; projects?: string[]; options?: 'forward' | 'ignore' }[];
  /** With named inputs expanded. */
  inputs?: TargetInput[];
  outputs?: string[];
}

export interface GraphProject {
  name: string;
  root: string;
  dependencies: string[];
  targets: Record<string, GraphTarget>;
}

export interface Graph {
  projects: GraphProject[];
  /** Why the graph may be incomplete. */
  problem?: string;
}

export type Query =
  | { op: 'graph'; snapshot: string }
  | { op: 'affected'; snapshot: string; paths: string[] }
  | { op: 'lockfile'; path: string; before: string };

export interface QueryRequest {
  query: Query;
  nx: string;
  /** False for an Nx that is not the repository's, which could not load the repository's plugins. */
  plugins: boolean;
  answerPath: string;
}

export interface TaskRequest {
  key: string;
  cache: boolean;
}

export type TaskReply = { key: string; hash: string; hit: boolean; output: string } | { key: string; error: string };

export interface CacheRequest {
  nx: string;
  /** An empty folder, where Nx packs and unpacks entries. */
  dir: string;
  get: string[];
  put: [hash: string, text: string][];
}

export interface CacheReply {
  found: Record<string, string>;
  problem?: string;
}

/** The variable that holds a task's `TargetOrders`. */
export const TARGET_ORDERS = 'OGUARD_NX_TARGET';

/** The variable that holds the orders of the observer that the task's own log is passed on to. */
export const OUTER_OBSERVER = 'OGUARD_NX_OBSERVER';

export interface TargetOrders {
  /** The target that hands its options to this one. */
  forwardedBy?: { project: string; name: string } | undefined;
  /** The repository, or a copy of it. */
  dir: string;
  /** The repository itself, whose cache is shared. */
  home: string;
  /** The folder of nx.json, from either. */
  workspace: string;
  cache: boolean;
  /** The changed files that the task may read. */
  changed: string[];
  /** In CI, the pipeline's own `nx` may have filled the cache from one that developers can write to. */
  needsOwnRun: boolean;
}
