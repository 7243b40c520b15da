// The rows of the timeline, worst first and then by time.
import { counted, groupBy, listed } from '@oguard/util';
import type { CheckView, VerdictView } from '../../snapshot.ts';

const MOST_UNBATCHED = 5;
export const GROUPS = ['Not passed', 'Passed', 'Pending', 'Cached', 'Skipped'] as const;

export interface Row {
  key: string;
  name: string;
  group: (typeof GROUPS)[number];
  /** A skipped command stands for each of its files. */
  count: number;
  reason: string;
  project: string;
  check?: CheckView;
  files?: string;
}

export function rowsOf({ checks, skipped }: VerdictView): Row[] {
  const rows = [
    ...checks.map((check): Row => {
      const { id, status, cached, reason, project } = check;
      return {
        key: id,
        name: id,
        group:
          status === 'passed' ? (cached ? 'Cached' : 'Passed') : status === 'pending' && !check.span ? 'Pending' : 'Not passed',
        count: 1,
        reason,
        project,
        check,
      };
    }),
    ...skipped.map(({ id, files, count, reason, project }): Row => ({
      key: `${id} ${reason}`,
      name: count > 1 ? `${id} (${counted(count, 'file')})` : files[0] ? `${id.split(':')[0]}:${files[0]}` : id,
      group: 'Skipped',
      count,
      reason,
      project,
      files: files.join(', ') + (count > Math.max(1, files.length) ? ` and ${count - files.length} more` : ''),
    })),
  ];
  const rank = ({ group, check }: Row): number => (check?.status === 'failed' ? -1 : GROUPS.indexOf(group));
  return rows.toSorted((a, b) => rank(a) - rank(b) || (a.check?.span?.[0] ?? 0) - (b.check?.span?.[0] ?? 0));
}

/** Many checks that passed in one process are one row, or their equal bars would hide all the others. */
export function batched(rows: Row[]): Row[] {
  const batches = groupBy(rows, ({ key, group, check }) => (group === 'Passed' && check?.span ? `at ${check.span.join()}` : key));
  return [...batches].flatMap(([key, batch]): Row[] => {
    if (batch.length <= MOST_UNBATCHED) return batch;
    const check = { ...batch[0].check!, durationMs: undefined };
    const names = batch.map(({ name }) => name);
    const project = listed([...new Set(batch.map((row) => row.project))]);
    return [
      { ...batch[0], key, name: `${listed(names, 1)}, in one process`, project, reason: '', check, files: listed(names, 20) },
    ];
  });
}
