export { locateNx } from './installation.ts';
export type { GraphProject, GraphTarget } from './protocol.ts';
export { changedPackages, queryAffected, queryGraph, targetLine } from './queries.ts';
export { TaskHost } from './task-host.ts';
export { exchangeWithCache, REMOTE_CACHE } from './remote-cache.ts';
