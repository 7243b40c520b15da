import { hookSettings } from '@oguard/contract';
import { openRepository } from '@oguard/engine';
import { latencySince } from '@oguard/ledgers';
import { counted } from '@oguard/model';
import { WATCHERS } from '@oguard/watchers';
import type { Command } from 'commander';
import { coverageLine, coverageSince } from '../coverage.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';

export function stats(program: Command): void {
  example(
    program
      .command('stats')
      .description("show what today's background work cost, and whether the hooks saw everything")
      .action(run),
    'oguard stats',
  );
}

async function run(): Promise<void> {
  const repository = openRepository(process.cwd());
  const midnight = new Date().setHours(0, 0, 0, 0);
  const { off } = await hookSettings(repository.root);
  const bills = WATCHERS.filter((watcher) => 'homework' in watcher).map(({ id }) => {
    const { runs, ...rest } = repository.store.homework.billSince(id, midnight);
    return [id, { enabled: !off.now.includes(id), runs_today: runs, ...rest }] as const;
  });
  const hooks = { ...coverageSince(repository, midnight), latency: latencySince(repository.root, midnight) };
  show({ watchers: Object.fromEntries(bills), hooks }, () =>
    [
      ...bills.map(
        ([id, { enabled, runs_today, time_ms, reminders, swallowed }]) =>
          `${id}: ${counted(runs_today, 'run')} today in ${(time_ms / 1000).toFixed(1)} s, with ${counted(reminders, 'reminder')} given and ${swallowed} swallowed. ${enabled ? `To turn it off, add to .oguard/policy.yaml: watchers: { ${id}: "off" }` : 'It is off.'}`,
      ),
      coverageLine(hooks),
      ...Object.entries(hooks.latency).map(
        ([event, { calls, median_ms, p95_ms }]) =>
          `Hook latency, ${event}: median ${median_ms} ms, 95th percentile ${p95_ms} ms, over ${counted(calls, 'call')}`,
      ),
    ].join('\n'),
  );
}
