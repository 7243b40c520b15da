import { Differ } from '@oguard/engine';
import { pathWithin } from '@oguard/os';
import type { Repository } from '@oguard/store';
import type { JudgedChange } from '../snapshot.ts';
import { pageDocument } from './document.ts';
import { pastView } from './snapshot/history.ts';
import { snapshotOf } from './snapshot/snapshot.ts';

/** The page as one file that needs no server. `path` is where it will be written, which is no change to the work. */
export async function offlinePage(repository: Repository, path: string): Promise<string> {
  const own = pathWithin(repository.root, path);
  const snapshot = await snapshotOf(repository, { own, differ: new Differ(repository), isFile: true });
  const past: Record<string, JudgedChange> = {};
  for (const { key, opens } of snapshot.history) {
    const view = opens && !past[key!] ? await pastView(repository, key!) : undefined;
    if (view) past[key!] = view;
  }
  return pageDocument({ snapshot: { ...snapshot, busy: false }, past, writtenAt: Date.now() });
}
