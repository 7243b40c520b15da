import { coverageLine, type Stats } from '@oguard/engine';
import { metricLines, section, type Line } from '@oguard/report';
import { counted } from '@oguard/util';

export const statsDocument = (stats: Stats): object => ({
  ...stats,
  rules: { ...stats.rules, fired: Object.fromEntries(stats.rules.fired) },
});

export function statsLines({ history, metrics, rules, watchers, hooks }: Stats): Line[] {
  const { verdicts, since } = history;
  const { fired, never_fired: never } = rules;
  return [
    ...(since
      ? [
          ...section(`From ${counted(verdicts, 'verdict')} in this worktree, since ${since.slice(0, 10)}`, metricLines(metrics)),
          ...section(
            'Rules that fired',
            Array.from(fired, ([id, count]) => `${id}: ${counted(count, 'finding')}`),
          ),
          ...section('Rules that never fired', never.length > 0 ? [never.join(', ')] : []),
        ].slice(1)
      : ['No verdict is on record in this worktree. Each `oguard check` adds one.']),
    ...section('Today', [
      ...Object.entries(watchers).map(
        ([id, { enabled, runs_today, time_ms, reminders, swallowed }]) =>
          `${id}: ${counted(runs_today, 'run')} today in ${(time_ms / 1000).toFixed(1)} s, with ${counted(reminders, 'reminder')} given and ${swallowed} swallowed. ${enabled ? `To turn it off, add to .oguard/policy.yaml: watchers: { ${id}: "off" }` : 'It is off.'}`,
      ),
      coverageLine(hooks),
      ...Object.entries(hooks.latency).map(
        ([event, { calls, median_ms, p95_ms }]) =>
          `Hook latency, ${event}: median ${median_ms} ms, 95th percentile ${p95_ms} ms, over ${counted(calls, 'call')}`,
      ),
    ]),
  ];
}
