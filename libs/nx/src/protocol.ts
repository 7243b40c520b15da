// What passes between this library and its scripts, which load Nx in processes of their own.

export type TargetInput = string | { fileset?: string; input?: string; env?: string; runtime?: string };

export interface GraphTarget {
  executor?: string;
  options?: Record<string, unknown>;
  continuous?: boolean;
  dependsOn?: (string | { target: string; projects?: string | string[]; dependencies?: boolean })[];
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
