import { Callers, Execution, type Analysis } from '@oguard/impact';
import type { ExecutionRecord, PlannedCheck, TreeId } from '@oguard/model';
import { memoize } from '@oguard/util';
import type { TestReach } from '@oguard/verdict';
import type { Repository } from '@oguard/store';

/** Which tests run the changed functions. Each answer is worked out when it is first asked for. */
export function testReach({ store, trees }: Repository, analysis: Analysis, baseline: TreeId): TestReach {
  const callers = new Callers(analysis);
  const execution = new Execution([], analysis.graph.tree, analysis.outlines);
  const oldBlobOf = memoize((path: string) => trees.list(baseline).files.get(path));
  const recordOf = memoize(({ id, setting, key }: PlannedCheck): ExecutionRecord | undefined =>
    (['final', 'fast'] as const).map((mode) => store.records.execution(id, setting, mode)).find((record) => record?.key === key),
  );
  return {
    mayRun: (check, line, path, symbol) => callers.mayRun(check, line, path, symbol),
    recordedRun(check, path) {
      const record = recordOf(check);
      return record && execution.ranChanges(record, path, oldBlobOf(path));
    },
  };
}
