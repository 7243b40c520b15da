import { pathWithin } from '@oguard/os';
import type { Repository } from '@oguard/store';
import { pageDocument } from './document.ts';
import { snapshotOf } from './snapshot/snapshot.ts';

/** The page as one file that needs no server. `path` is where it will be written, which is no change to the work. */
export async function offlinePage(repository: Repository, path: string): Promise<string> {
  const snapshot = await snapshotOf(repository, { own: pathWithin(repository.root, path) });
  return pageDocument({ snapshot: { ...snapshot, busy: false }, writtenAt: Date.now() });
}
