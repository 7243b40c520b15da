import type { Command } from 'commander';
import { recordDecision } from '@oguard/contract';
import { isCi } from '@oguard/os';
import { exitCodeOf } from '../answers.ts';
import { verdictFor } from '../judging.ts';
import { example, withCheckFlags, type CheckFlags } from '../options.ts';
import { currentRepository } from '../repository.ts';
import { showVerdict } from '../verdict-view.ts';

export function check(program: Command): void {
  const command = withCheckFlags(
    program.command('check').description('run the checks that the change can affect, and give the verdict'),
  ).action(run);
  example(command, 'oguard check', 'oguard check --mode final --base origin/main');
}

async function run(flags: CheckFlags): Promise<void> {
  if (flags.approved && process.stdin.isTTY && !isCi()) rememberSteps(flags.approved);
  const verdict = await verdictFor(flags);
  await showVerdict(verdict, { full: flags.full || flags.shard !== undefined });
  process.exitCode = exitCodeOf(verdict, flags.failOn);
}

/** A person is asked about a step once, so their `--approved` for one is stored as `approve` would store it. */
function rememberSteps(ids: string[]): void {
  const { root, store } = currentRepository();
  for (const id of ids) {
    const finding = store.findings.get(id);
    if (finding?.rule_id === 'check.unknown' && finding.needs_approval) recordDecision(root, store, id, 'approved');
  }
}
