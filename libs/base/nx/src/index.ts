export { locateNx } from './installation.ts';
export type { GraphProject, GraphTarget } from './protocol.ts';
export { changedPackages, queryAffected, queryGraph } from './queries.ts';
export { exchangeWithCache, REMOTE_CACHE } from './remote-cache.ts';
export { asNxRuns, targetLine } from './target-run.ts';
export { TaskHost } from './task-host.ts';
