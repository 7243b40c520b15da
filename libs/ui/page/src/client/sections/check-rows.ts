// The rows of the timeline, worst first and then by time.
import { counted, groupBy, unique } from '@oguard/util';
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
  projects: string[];
  check?: CheckView;
  /** The rows that it stands for. In a very large repository they may be fewer than `count`. */
  members?: Row[];
}

export function rowsOf({ checks, skipped }: Pick<VerdictView, 'checks' | 'skipped'>): Row[] {
  const rows = [
    ...checks.map((check): Row => {
      const { id, status, cached, reason, project } = check;
      const group =
        status === 'passed' ? (cached ? 'Cached' : 'Passed') : status === 'pending' && !check.span ? 'Pending' : 'Not passed';
      return { key: id, name: id, group, count: 1, reason, projects: [project], check };
    }),
    ...skipped.map(({ id, files, count, reason, project }): Row => {
      const row = (name: string): Row => ({
        key: `${id} ${name} ${reason}`,
        name,
        group: 'Skipped',
        count: 1,
        reason,
        projects: [project],
      });
      const members = files.map((file) => row(`${id.split(':')[0]}:${file}`));
      return count > 1 ? { ...row(`${id} (${counted(count, 'file')})`), count, members } : (members[0] ?? row(id));
    }),
  ];
  const rank = ({ group, check }: Row): number => (check?.status === 'failed' ? -1 : GROUPS.indexOf(group));
  return rows.toSorted((a, b) => rank(a) - rank(b) || (a.check?.span?.[0] ?? 0) - (b.check?.span?.[0] ?? 0));
}

/** A file that is one of many in its row is found as a row of its own. */
export function rowsWith(rows: Row[], search: string): Row[] {
  const fits = ({ name, projects }: Row): boolean => `${name} ${projects.join(' ')}`.toLowerCase().includes(search.toLowerCase());
  return rows.flatMap((row) => (fits(row) ? [row] : (row.members ?? []).filter(fits)));
}

/** Many checks that passed in one process are one row, or their equal bars would hide all the others. */
export function batched(rows: Row[]): Row[] {
  const batches = groupBy(rows, ({ key, group, check }) => (group === 'Passed' && check?.span ? `at ${check.span.join()}` : key));
  return [...batches].flatMap(([key, members]): Row[] => {
    if (members.length <= MOST_UNBATCHED) return members;
    const reasons = unique(members.map(({ reason }) => reason));
    return [
      {
        ...members[0],
        key,
        name: `${counted(members.length, 'check')} in one process`,
        count: members.length,
        projects: unique(members.flatMap(({ projects }) => projects)),
        reason: reasons.length === 1 ? reasons[0]! : 'Each has a reason of its own, given below.',
        check: { ...members[0].check!, durationMs: undefined },
        members,
      },
    ];
  });
}
