// This entry is on the hot path, so nothing that it reaches may load TypeScript.
export { packageEntries, upgradesOf } from './entries/entries.ts';
export type { PackageEntries } from './entries/entries.ts';
