// What a change adds for its tests to import: new modules, and new exports of old ones.
import { withNewExports } from '@oguard/javascript';
import type { ChangedFile } from '@oguard/model';
import { isCode } from '@oguard/util';
import type { Diff } from '../diff.ts';

export interface NewHelpers {
  /** Texts to lay over the baseline. They change none of its own code. */
  texts: [path: string, text: string][];
  /** No new export is left out of them. */
  isComplete: boolean;
}

export function newHelpersOf(diff: Diff, testSide: ReadonlySet<string>): NewHelpers {
  const textFor = ({ path, newExports }: ChangedFile): string | undefined => {
    const [old, now] = [diff.before(path), diff.now(path)!];
    if (old === undefined) return now;
    return isCode(path) ? withNewExports(path, old, now, newExports) : undefined;
  };
  const offering = diff.work.filter(
    ({ path, role, status, newExports }) =>
      role === 'source' && status !== 'deleted' && !testSide.has(path) && (status === 'added' || newExports.length > 0),
  );
  const texts = offering.flatMap((change): NewHelpers['texts'] => {
    const text = textFor(change);
    return text === undefined ? [] : [[change.path, text]];
  });
  return { texts, isComplete: texts.length === offering.length };
}
