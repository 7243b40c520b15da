import type { ChangedFile, ExplainedLine, Tree } from '@oguard/model';
import type { Store } from '@oguard/store';
import { provenLinesOf } from '../../results/proven-lines.ts';

/** Which tests run a line, and what was tried on it, as the last final check found. */
export function explainLine(
  store: Store,
  tree: Tree,
  path: string,
  line: number,
  change: ChangedFile | undefined,
): ExplainedLine {
  const proven = provenLinesOf(store, tree, path);
  const found = proven?.lines.find((each) => each.line === line);
  const [compared] = (proven?.compared ?? [])
    .filter((each) => each.line <= line && line <= each.end_line)
    .toSorted((a, b) => b.line - a.line);
  if (found) return { ...found, compared, current: proven!.tree === tree.id };

  const without = (state: ExplainedLine['state'], reason?: string): ExplainedLine => ({
    line,
    state,
    reason,
    compared,
    tests: [],
    breaks: [],
  });
  if (!change?.added.some(([first, last]) => first <= line && line <= last)) return without('unchanged');
  if (proven?.unmeasured) return without('unmeasured', proven.unmeasured.reason);
  if (proven || !change.production || !change.runtime) return without('cannot_run');
  return without('unmeasured', 'no final check with passing tests has measured this version of the file');
}
