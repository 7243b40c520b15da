// Test files that share a process may be chosen one by one only where their code shows that they cannot meet.
import { pathsOf } from '@oguard/impact';
import { keepsToItself, mayKeepState } from '@oguard/javascript';
import type { Suite } from '@oguard/model';
import { isCode } from '@oguard/util';
import type { PlanInput } from '../input.ts';

/** A larger suite hardly ever passes, and reading it costs more than it saves. */
const MOST_FILES = 400;

/** Setup files are left out of this, as they run in every run. */
export function areIndependent({ analysis, change }: Pick<PlanInput, 'analysis' | 'change'>, suite: Suite): boolean {
  const walker = analysis.walker(suite);
  const [seen, shared] = [new Set<string>(), new Set<string>()];
  const textOf = (path: string): string => analysis.read([path])[0]!;
  // What the old code set up, another file may have relied on.
  const versionsOf = (path: string): string[] => [
    textOf(path),
    ...analysis.changes
      .flatMap((each) => (each.path === path ? pathsOf(each) : []))
      .flatMap((old) => analysis.readBaseline(old) ?? []),
  ];
  const isApart = (path: string): boolean => {
    if (!change.subject.files.has(path) || seen.size > MOST_FILES || !(isCode(path) || path.endsWith('.json'))) return false;
    if (shared.has(path)) return true;
    if (seen.has(path)) {
      shared.add(path);
      return isCode(path) && versionsOf(path).every((text) => !mayKeepState(path, text));
    }
    seen.add(path);
    return !isCode(path) || versionsOf(path).every((text) => keepsToItself(path, text));
  };
  return suite.tests.every((test) => {
    const { files, outputs, ignored, missing, unresolved } = walker.from([test]);
    return outputs.size + ignored.size + missing.size + unresolved.length === 0 && [...files.keys()].every(isApart);
  });
}
