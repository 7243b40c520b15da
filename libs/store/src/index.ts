export type { JobRow } from './jobs.ts';
export { Lock } from './lock.ts';
export { Store } from './store.ts';
