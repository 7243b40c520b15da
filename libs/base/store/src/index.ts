export { driverName } from './database.ts';
export { traceName } from './history.ts';
export type { JobRow } from './jobs.ts';
export { Lock } from './lock.ts';
export { Memos } from './memos.ts';
export { allPresent, dismiss, Presence, type Activity, type Present } from './presence.ts';
export { quarantined, quarantinePath } from './quarantine.ts';
export type { Repository } from './repository.ts';
export { Store } from './store.ts';
