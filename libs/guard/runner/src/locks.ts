/** Held by the one worker that runs commands in this worktree. */
export const RUNNING = 'running';

/** Held by a worker from its start, also while it waits for its turn. */
export const presenceOf = (environment: string): string => `worker-${environment}`;

export const PRUNING = 'pruning';
