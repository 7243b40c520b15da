import type { Background } from '@oguard/runner';
import { counted, groupBy, listed, unique } from '@oguard/util';

const placeOf = (pid: number | undefined): string => (pid === undefined ? 'in another sandbox or container' : `process ${pid}`);

/** Empty when nothing runs. */
export function backgroundLines({ jobs, processes }: Background): string[] {
  const jobLines = [
    ...groupBy(jobs, ({ state, about }) => `${state} for ${about === 'worktree' ? 'the working tree' : about}`),
  ].map(([heading, group]) => `  ${heading}: ${listed(unique(group.map(({ id }) => id)))}`);
  const processLines = [...groupBy(processes, ({ kind }) => kind.replace('-', ' '))].map(([kind, group]) => {
    const each = group.map(({ name, pid, memory_mb }) => {
      const size = memory_mb === undefined ? '' : `, ${memory_mb} MB`;
      return name ? `${name} (${placeOf(pid)}${size})` : `${placeOf(pid)}${size}`;
    });
    return `  ${counted(group.length, kind === 'homework' ? 'homework task' : kind)}: ${each.join('; ')}`;
  });
  return [...jobLines, ...processLines];
}
