// The private git objects. `git prune` is of no use here: it walks the user's history, and may write to `.git`.
import { lstatSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Trees } from '@oguard/git';
import { namesIn, readJson } from '@oguard/os';
import type { Store } from '@oguard/store';
import { entriesIn, megabytesOf } from './entries.ts';

const MOST_MB = 64;

const idOf = (path: string): string => basename(dirname(path)) + basename(path);

/** Removes those that nothing stored leads to. Git touches an object that it would write again, so one in use is recent. */
export function pruneObjects(root: string, store: Store, recentSince: number): void {
  const folder = join(store.dir, 'objects');
  const files = namesIn(folder).flatMap((name) => entriesIn(join(folder, name)));
  for (const { path, changedAt } of files)
    if (basename(path).startsWith('tmp_') && changedAt < recentSince) rmSync(path, { force: true });
  const loose = files.filter(({ path }) => /^[0-9a-f]{40,}$/.test(idOf(path)));
  if (megabytesOf(loose) <= MOST_MB) return;

  const named = store
    .objectsNamed()
    .add((readJson(join(store.dir, 'verdict.json')) as { tree?: string } | undefined)?.tree ?? '');
  const isRecent = (path: string): boolean => (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= recentSince;
  const roots = loose.filter(({ path }) => named.has(idOf(path)) || isRecent(path));
  const listing = new Trees(root).objects.run(['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--stdin'], {
    input: roots.map(({ path }) => `${idOf(path)}\n`).join(''),
  });
  const reached = new Set(listing.split('\n'));
  for (const { path } of loose) {
    if (reached.has(idOf(path)) || isRecent(path)) continue;
    // It is moved before the last look. Whoever wants it from then on writes it again, and whoever did before is seen.
    const aside = join(dirname(path), `tmp_${basename(path)}`);
    renameSync(path, aside);
    if (isRecent(aside)) renameSync(aside, path);
    else rmSync(aside, { force: true });
  }
}
