import { unique } from '@oguard/util';
import { reachOf } from './reading/reach.ts';
import type { Source } from './reading/source.ts';

const MOST_FILES = 6;

/** A finding's own file may be unchanged, as when a reference is pointed at it, so the document's changed files are shown. */
export function reproducer(old: Source, now: Source | undefined): ((file: string) => string) | undefined {
  const { changed, showChange } = old.state.files;
  if (!showChange) return undefined;
  let paths: string[] | undefined;
  return (file) => {
    paths ??= unique([old, now ?? old].flatMap((source) => [...reachOf(source).sources].map(({ path }) => path)))
      .filter((path) => changed.has(path))
      .toSorted();
    return showChange(paths.length > MOST_FILES && changed.has(file) ? [file] : paths);
  };
}
